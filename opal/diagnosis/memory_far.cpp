// A rank whose memory is sent to, or lies on, a far NUMA node.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// The kernel narrows a policy to the cgroup's nodes.
std::vector<int> permitted_nodes(const memory_policy& policy) {
    if (policy.nodes.empty() || policy.allowed.empty())
        return policy.nodes.empty() ? policy.allowed : policy.nodes;
    std::vector<int> both;
    std::ranges::set_intersection(policy.nodes, policy.allowed, std::back_inserter(both));
    return both.empty() ? policy.allowed : both;
}

enum class outcome { near, partly_far, far };

// Of the permitted nodes the kernel takes the nearest, unless it is told to interleave.
outcome outcome_for(const node_state& node, const rank_profile& rank, const std::vector<int>& nodes,
                    bool interleaved) {
    const topology& layout = node.index.machine.layout;
    const auto has_near = [&](const footprint& cpus) {
        return std::ranges::any_of(
            nodes, [&](int each) { return !is_far_memory(node.index, cpus, each); });
    };
    outcome result = outcome::near;
    for (const auto& [where, count] : rank.threads) {
        if (!has_near(*where))
            return outcome::far;
        cpu_set near_cpus = where->cpus;
        for (const std::size_t numa : where->numa_nodes)
            if (const cpu_set& cpus = layout.instances(resource::numa_node)[numa].cpus;
                !has_near(node.index.footprints.of(cpus)))
                near_cpus -= cpus;
        if (near_cpus != where->cpus && near_cpus.size() < count)
            return outcome::far;
        if (near_cpus != where->cpus)
            result = outcome::partly_far;
    }
    const auto is_far = [&](int each) { return is_far_memory(node.index, *rank.reach, each); };
    return interleaved && std::ranges::any_of(nodes, is_far) ? outcome::partly_far : result;
}

node_finding policy_finding(const node_state& node, const local_ranks& ranks, bool by_cgroup,
                            bool warning) {
    const rank_profile& rank = node.rank(ranks.front());
    const memory_policy& policy = rank.context->memory;
    const bool interleaved = policy.mode == memory_mode::interleave && !by_cgroup;
    return {{finding_code::memory_far, by_cgroup ? "cgroup" : "policy", warning},
            ranks,
            std::format("{} runs on {}, but its {} its memory {} {}, so {}.",
                        node.subject({ranks.front()}), node.numa_nodes_of(*rank.reach),
                        by_cgroup     ? "cgroup confines"
                        : interleaved ? "memory policy spreads"
                                      : "memory policy sends",
                        interleaved ? "over" : "to",
                        numa_nodes_in_words(by_cgroup ? policy.allowed : permitted_nodes(policy)),
                        warning ? "it is far away" : "some of it may be far away"),
            replan::no,
            by_cgroup ? "Have the cgroup's cpuset.mems include the NUMA nodes of its CPUs."
                      : "Launch without the memory policy, or with numactl --localalloc."};
}

} // namespace

void check_memory_far(const node_state& node, node_findings& found) {
    std::map<std::pair<bool, bool>, local_ranks> by_cause;
    local_ranks lying_far;
    for (const std::size_t local : node.known) {
        const rank_profile& rank = node.rank(local);
        const memory_policy& policy = rank.context->memory;
        const outcome own = policy.nodes.empty() && policy.allowed.empty()
                                ? outcome::near
                                : outcome_for(node, rank, permitted_nodes(policy),
                                              policy.mode == memory_mode::interleave);
        if (own != outcome::near)
            by_cause[{!policy.allowed.empty() &&
                          outcome_for(node, rank, policy.allowed, false) == own,
                      own == outcome::far}]
                .push_back(local);
        else if (rank.has_far_memory())
            lying_far.push_back(local);
    }
    for (const auto& [cause, ranks] : by_cause)
        found.push_back(policy_finding(node, ranks, cause.first, cause.second));
    if (lying_far.empty())
        return;
    const rank_profile& rank = node.rank(lying_far.front());
    found.push_back(
        {{finding_code::memory_far, "resident", false},
         lying_far,
         std::format("{} runs on {}, but {} of its {} lie on far NUMA nodes.",
                     node.subject({lying_far.front()}), node.numa_nodes_of(*rank.reach),
                     bytes_in_words(rank.far_bytes), bytes_in_words(rank.bytes)),
         replan::no,
         "Bind it before it first touches its data, and see that its NUMA node has room."});
}

} // namespace hwsplit::opal
