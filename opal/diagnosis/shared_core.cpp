// Enough CPUs, but more threads than cores.
#include "opal/diagnosis/crowding.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {

void check_shared_core(const node_state& node, node_findings& found) {
    const std::size_t cores = node.job_cpus.cores.size();
    if (node.job_cpus.pus.size() == cores)
        return;
    node_threads threads = threads_of(node);
    std::size_t count = 0;
    cpu_set cpus;
    for (const std::size_t local : node.known) {
        count += static_cast<std::size_t>(node.rank(local).thread_count);
        for (const thread_set& each : threads[local])
            cpus |= each.where->cpus;
    }
    for (const node_finding& earlier : found)
        if (earlier.identity.code == finding_code::oversubscribed && earlier.identity.warning)
            for (const std::size_t local : earlier.concerned)
                threads[local].clear();

    // Where cores must be shared anyway, the few that are left over by rounding do not count.
    const topology& layout = node.index.machine.layout;
    const std::size_t idle =
        cores - std::min(cores, touched(layout, core_type(layout), cpus).size());
    const bool avoidable = count <= cores || 4 * idle >= cores;
    const std::size_t before = found.size();
    report_crowding(
        node, std::move(threads), &footprint::cores, finding_code::shared_core, avoidable,
        avoidable ? std::format(", and they run slower for it, while the job has {} for {}.",
                                counted(cores, "core"), counted(count, "thread"))
                  : std::format(", as the job has only {} for {}. Some programs gain by that, and "
                                "some lose.",
                                counted(cores, "core"), counted(count, "thread")),
        found);
    for (node_finding& each : std::span(found).subspan(before))
        if (!avoidable) {
            each.needs = replan::no;
            each.advice = "To compare, try it with a core for each thread.";
        }
    note_gcc_crowding(node, &footprint::cores, finding_code::shared_core, found);
}

} // namespace hwsplit::opal
