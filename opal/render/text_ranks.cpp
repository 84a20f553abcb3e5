// Single ranks in text: their CPUs, GPUs and variables, and a real program's threads and memory.
#include "opal/render/page.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// Without --ranks.
constexpr std::size_t ranks_shown = 8;
constexpr std::size_t threads_shown = 16;

std::string memory_in_words(const resident_memory& memory) {
    std::vector<std::pair<int, std::uint64_t>> most_first(memory.begin(), memory.end());
    std::ranges::stable_sort(most_first, std::greater(),
                             [](const auto& each) { return each.second; });
    std::vector<std::string> parts;
    for (const auto& [node, bytes] : most_first)
        if (parts.empty() || bytes >= 1 << 20)
            parts.push_back(std::format("{} on NUMA node {}", bytes_in_words(bytes), node));
    return parts.empty() ? "" : std::format("memory {}", joined(parts, ", "));
}

void write_threads(page& out, const activity& observed, bool all) {
    const std::vector<bool> worked = did_work(observed);
    std::size_t shown = 0;
    for (std::size_t at = 0; at < worked.size(); ++at) {
        const thread_record& each = observed.threads[at];
        if (all || (worked[at] && shown++ < threads_shown))
            out.paragraph(std::format("{:15}  CPUs {:11}  {:7.2f} s  {:6} involuntary switches{}{}",
                                      printable(each.name), each.cpus.list(), each.cpu_time,
                                      each.involuntary_switches, each.ended ? "  ended" : "",
                                      worked[at] ? "" : "  idle"),
                          4, 2);
    }
    std::vector<std::string> rest;
    if (shown > threads_shown)
        rest.push_back(counted(shown - threads_shown, "more thread"));
    if (!all && shown < worked.size())
        rest.push_back(counted(worked.size() - shown, "idle thread"));
    if (!rest.empty())
        out.paragraph(std::format("and {}", joined(rest, " and ")), 4);
}

std::string gpus_in_words(const analysis& judged, int rank) {
    const gpu_visibility& own = judged.profile_of(rank).gpus;
    const entry node = judged.job().rank(rank).node;
    const auto list_of = [&](const device_list& devices) {
        const std::vector<peripheral>& all = judged.job().hardware_of(node)->devices;
        const device_list numbered = compute_gpus(all);
        std::vector<std::string> names;
        for (const std::size_t device : devices)
            names.push_back(std::format("{} ({})",
                                        std::ranges::find(numbered, device) - numbered.begin(),
                                        all[device].address));
        return std::format("GPU{} {}", names.size() > 1 ? "s" : "", joined(names, ", "));
    };
    const device_list nearest = judged.nearest_gpus(rank);
    std::string text;
    if (own.chosen && own.doubt.empty())
        text = own.gpus.empty() ? "  no GPU" : "  " + list_of(own.devices());
    return nearest.empty() ? text : text + "  nearest " + list_of(nearest);
}

std::string place_in_words(const placement& job, int rank) {
    const placed_rank& own = job.rank(rank);
    return std::format("rank {}  {}  CPUs {}", rank, job.node(own.node).name,
                       own.binding != unknown ? job.cpu_sets[own.binding].list() : "unknown");
}

} // namespace

void write_activity(page& out, const analysis& judged) {
    const placement& job = judged.job();
    // The first rank of each finding, and then the lowest.
    std::set<int> ranks;
    const auto add = [&](int rank) {
        if (job.activity_of(rank) != nullptr && ranks.size() < ranks_shown)
            ranks.insert(rank);
    };
    for (const finding& each : judged.findings())
        add(each.ranks.front());
    for (int rank = 0; rank < job.rank_count(); ++rank)
        add(rank);
    if (ranks.empty())
        return;
    out.line();
    out.titled(page::bold, "Threads and memory",
               ranks.size() < job.activities.size()
                   ? std::format(" of {} ranks; --ranks shows all:", ranks.size())
                   : ":");
    for (const int rank : ranks) {
        const activity& observed = *job.activity_of(rank);
        out.paragraph(
            printable(place_in_words(job, rank)) + "  " + memory_in_words(observed.memory), 2, 4);
        write_threads(out, observed, false);
    }
}

void write_ranks(page& out, const analysis& judged) {
    const placement& job = judged.job();
    out.line();
    out.titled(page::bold, "Every rank:");
    for (int rank = 0; rank < job.rank_count(); ++rank) {
        const rank_context& context = job.contexts[job.rank(rank).context];
        const activity* observed = job.activity_of(rank);
        std::string text = place_in_words(job, rank) + gpus_in_words(judged, rank);
        for (const auto& [name, value] : context.variables)
            text += std::format("  {}={}", name, value);
        if (const memory_policy& policy = context.memory; !policy.nodes.empty())
            text += std::format("  memory policy {} {}",
                                memory_mode_names[static_cast<std::size_t>(policy.mode)],
                                fold_numbers(policy.nodes));
        if (!context.memory.allowed.empty())
            text += "  cgroup's memory " + fold_numbers(context.memory.allowed);
        if (observed != nullptr)
            text += "  " + memory_in_words(observed->memory);
        out.paragraph(printable(text), 2, 4);
        if (observed != nullptr)
            write_threads(out, *observed, true);
    }
}

} // namespace hwsplit::opal
