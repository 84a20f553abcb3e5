// What a guided split would give, and how a job lies over the network.
#pragma once

#include "opal/placement/node_classes.hpp"

namespace hwsplit::opal {

struct split_summary {
    resource type;
    // For each size, the number of groups.
    std::map<std::size_t, std::size_t> sizes;
    std::vector<int> left_out;

    std::size_t groups() const;
};

// For each resource that some node has, from the largest to the smallest.
std::vector<split_summary> splits_of(const folded_job& folded);

// The members of each group, by lowest rank.
std::vector<std::vector<int>> groups_by(const folded_job& folded, resource type);

struct network_spread {
    resource type;
    // For each instance's path, the nodes in it.
    std::map<std::string, std::vector<entry>> nodes_in;
    // Those that are in some instance.
    std::size_t nodes;
};

// For each network resource that some rank knows, from the top.
std::vector<network_spread> spread_over_network(const placement& job);

} // namespace hwsplit::opal
