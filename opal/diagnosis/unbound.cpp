// Several ranks that can each run on every core.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {

void check_unbound(const node_state& node, node_findings& found) {
    local_ranks unbound;
    std::ranges::copy_if(node.known, std::back_inserter(unbound),
                         [&](std::size_t local) { return node.is_unbound(local); });
    if (unbound.size() < 2)
        return;
    const std::size_t numa_nodes = node.job_cpus.numa_nodes.size();
    const bool drifts =
        numa_nodes > 1 &&
        std::ranges::any_of(node.plan_for(node.threads, 0).bindings, [&](const footprint* planned) {
            return planned->cores != node.job_cpus.cores;
        });
    const std::string cores = counted(node.job_cpus.cores.size(), "core");
    found.push_back(
        {{finding_code::unbound, "", drifts},
         unbound,
         drifts ? std::format("Each can run on all {} of {} NUMA nodes, so it drifts away from its "
                              "memory.",
                              cores, numa_nodes)
                : std::format("Each can run on all of the job's {}. On one NUMA node that costs "
                              "little, but a split by a smaller resource leaves it out.",
                              cores),
         replan::cpus});
}

} // namespace hwsplit::opal
