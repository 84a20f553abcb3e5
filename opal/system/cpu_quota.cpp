#include "opal/system/cpu_quota.hpp"

#include "opal/system/kernel_file.hpp"
#include "opal/text/text.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace hwsplit::opal {
namespace {

std::vector<std::string> lines_of(const std::string& path) {
    const std::string text = kernel_file(path);
    const auto lines = split_at(text, '\n');
    return {lines.begin(), lines.end()};
}

bool lists_cpu(std::string_view names) {
    return std::ranges::contains(split_at(names, ','), "cpu");
}

struct membership {
    bool is_v1;
    std::string path;
};

// A line is "number:controllers:path", and v2's has no controllers: see cgroups(7).
std::optional<membership> cpu_cgroup(const std::string& process_directory) {
    std::optional<membership> unified;
    for (const std::string& line : lines_of(process_directory + "/cgroup")) {
        const auto fields = split_at(line, ':');
        if (fields.size() < 3)
            continue;
        const std::string path(fields[2].begin(), std::string_view(line).end());
        if (lists_cpu(fields[1]))
            return membership{true, path};
        if (fields[1].empty())
            unified = {false, path};
    }
    return unified;
}

// No limit is "max" in v2 and -1 in v1, neither of which reads as a positive number.
double quota_in(const std::string& directory, bool is_v1) {
    const std::string text = is_v1 ? kernel_file(directory + "/cpu.cfs_quota_us") + " " +
                                         kernel_file(directory + "/cpu.cfs_period_us")
                                   : kernel_file(directory + "/cpu.max");
    char* rest = nullptr;
    const long long quota = std::strtoll(text.c_str(), &rest, 10);
    const long long period = std::strtoll(rest, nullptr, 10);
    return quota > 0 && period > 0 ? static_cast<double>(quota) / static_cast<double>(period) : 0;
}

std::vector<cpu_quota> quotas_above(std::string_view mount_point, std::string_view below,
                                    bool is_v1) {
    std::vector<cpu_quota> quotas;
    std::string directory(mount_point);
    const auto note_quota = [&] {
        struct stat status{};
        const double cpus = quota_in(directory, is_v1);
        if (cpus > 0 && stat(directory.c_str(), &status) == 0)
            quotas.push_back({{status.st_dev, status.st_ino}, cpus});
    };
    note_quota();
    for (const std::string_view name : split_at(below, '/'))
        if (!name.empty()) {
            directory.append("/").append(name);
            note_quota();
        }
    return quotas;
}

} // namespace

std::vector<cpu_quota> cpu_quotas(const std::string& process_directory) {
    const auto own = cpu_cgroup(process_directory);
    if (!own)
        return {};
    // The fourth field is the cgroup at the top of the mount, the fifth its place, and the last
    // three the type, source and options: see proc(5).
    for (const std::string& line : lines_of(process_directory + "/mountinfo")) {
        const auto fields = split_at(line, ' ');
        if (fields.size() < 10 || fields.end()[-3] != (own->is_v1 ? "cgroup" : "cgroup2") ||
            (own->is_v1 && !lists_cpu(fields.back())))
            continue;
        const std::string top(fields[3] == "/" ? "" : fields[3]);
        if ((own->path + "/").starts_with(top + "/"))
            return quotas_above(fields[4], std::string_view(own->path).substr(top.size()),
                                own->is_v1);
    }
    return {};
}

} // namespace hwsplit::opal
