#include "opal/launcher/slurm_job.hpp"

#include "opal/system/kernel_file.hpp"
#include "opal/text/text.hpp"

#include <charconv>
#include <filesystem>

namespace hwsplit::opal {
namespace {

// Empty if the file cannot be read.
cpu_set cpus_in(const std::filesystem::path& file) {
    const std::string list(trimmed(kernel_file(file)));
    return list.empty() ? cpu_set() : cpu_set::from_list(list);
}

// Not the batch script's, the interactive shell's or the external one, which all span the job.
bool is_numbered_step(std::string_view name) {
    return name.starts_with("step_") && name.find_first_not_of("0123456789", 5) == name.npos;
}

} // namespace

std::optional<repeated_count> parse_repeated_count(std::string_view item) {
    const std::size_t open = item.find('(');
    const std::string repeat = open != item.npos ? folded(item.substr(open)) : "(x1)";
    if (!repeat.starts_with("(x") || !repeat.ends_with(')'))
        return std::nullopt;
    const auto positive = [](std::string_view text) {
        text = trimmed(text);
        int value = 0;
        return std::from_chars(text.begin(), text.end(), value).ptr == text.end() ? value : 0;
    };
    const repeated_count result{positive(item.substr(0, open)),
                                positive(std::string_view(repeat).substr(2, repeat.size() - 3))};
    return result.count > 0 && result.nodes > 0 ? std::optional(result) : std::nullopt;
}

std::optional<int> slurm_count_for_node(std::string_view list, int node) {
    for (const std::string_view item : split_at(list, ',')) {
        const auto parsed = parse_repeated_count(item);
        if (!parsed)
            break;
        if (node < parsed->nodes)
            return parsed->count;
        node -= parsed->nodes;
    }
    return std::nullopt;
}

std::optional<cpu_set> slurm_job_cpus(const std::string& root) {
    const std::string memberships = kernel_file(root + "/proc/self/cgroup");
    for (const std::string_view line : split_at(memberships, '\n')) {
        // "0::/system.slice/slurmstepd.scope/job_7/step_0/user/task_1", or in version 1
        // "3:cpuset:/slurm/uid_0/job_7/step_0".
        const bool unified = line.starts_with("0::");
        const std::size_t start = line.find(unified ? "::" : ":cpuset:");
        const std::size_t step = line.rfind("/step_");
        if (start == line.npos || step == line.npos)
            continue;
        const std::size_t path = line.find('/', start);
        const std::filesystem::path job = root + "/sys/fs/cgroup" + (unified ? "" : "/cpuset") +
                                          std::string(line.substr(path, step - path));
        const char* const file = unified ? "cpuset.cpus.effective" : "cpuset.effective_cpus";
        const std::string own(split_at(line.substr(step + 1), '/').front());
        cpu_set given = cpus_in(job / file);
        if (given.empty())
            continue;
        std::error_code failure;
        for (std::filesystem::directory_iterator other(job, failure), end; !failure && other != end;
             other.increment(failure)) {
            // In version 2 the limit is on the step's "user" cgroup, beside Slurm's own.
            const auto limited = unified ? other->path() / "user" : other->path();
            const std::string name = other->path().filename();
            if (name != own && is_numbered_step(name))
                given -= cpus_in(limited / file);
        }
        return given |= cpus_in((unified ? job / own / "user" : job / own) / file);
    }
    return std::nullopt;
}

} // namespace hwsplit::opal
