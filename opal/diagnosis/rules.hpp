// The rules, each in a file named after its code.
#pragma once

#include "opal/diagnosis/finding.hpp"
#include "opal/diagnosis/node_state.hpp"

namespace hwsplit::opal {

// What a remedy asks of the planner: nothing, a plan, or one that also deals out the GPUs.
enum class replan { no, cpus, cpus_and_gpus };

struct node_finding {
    finding_identity identity;
    // Never empty.
    local_ranks concerned;
    std::string message;
    replan needs;
    // The remedy, or what comes before the plan in it.
    std::string advice = {};
};
using node_findings = std::vector<node_finding>;

// These judge a node that has a rank whose placement is known.
void check_unbound(const node_state& node, node_findings& found);
void check_oversubscribed(const node_state& node, node_findings& found);
void check_shared_core(const node_state& node, node_findings& found);
void check_straddles_numa(const node_state& node, node_findings& found);
void check_unbalanced(const node_state& node, node_findings& found);
void check_gpu_far(const node_state& node, node_findings& found);
void check_memory_far(const node_state& node, node_findings& found);
void check_gpu_idle(const node_state& node, node_findings& found);
void check_nic_far(const node_state& node, node_findings& found);
void check_mixed_cores(const node_state& node, node_findings& found);

inline constexpr std::array node_rules{
    check_unbound,    check_oversubscribed, check_shared_core, check_straddles_numa,
    check_unbalanced, check_gpu_far,        check_memory_far,  check_gpu_idle,
    check_nic_far,    check_mixed_cores};

// These judge the whole job.
void check_unreadable(const folded_job& folded, std::vector<finding>& found);
void check_odd_nodes(const folded_job& folded, std::vector<finding>& found);

} // namespace hwsplit::opal
