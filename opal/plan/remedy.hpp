// The plan for a job that has run, as advice to its user.
#pragma once

#include "opal/launcher/launcher.hpp"
#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

struct observed_launch {
    const launcher& started_by;
    // Of the node's ranks.
    std::vector<cpu_set> bindings;
    // Of its first rank.
    std::map<std::string, std::string> variables;
    // In the job.
    int nodes = 1;
    // Every node has this hardware, these usable CPUs and this many ranks.
    bool nodes_alike = true;
};

// Sentences, of which the last is "Launch with " and the options. Empty if the ranks have the
// plan's CPUs already, and no GPUs are asked for.
std::string remedy_for(const hardware& node, const plan_request& request,
                       const observed_launch& observed);

} // namespace hwsplit::opal
