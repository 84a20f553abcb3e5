// A node's usable cores, as the planner and the launchers count them.
#pragma once

#include "opal/topology/topology.hpp"

namespace hwsplit::opal {

struct usable_core {
    // Those that may be used, in order. Never empty.
    std::vector<int> cpus;
    // The ids of the instances that hold it, or -1.
    int package;
    int numa_node;
    int l3_cache;
    // Higher is faster.
    int speed;
};

using core_list = std::vector<const usable_core*>;

// In the order of hwloc's tree. Where the topology has no cores, each CPU is one.
std::vector<usable_core> usable_cores(const topology& layout, const cpu_set& usable);

// Cores without memory count as one more NUMA node of their package.
std::vector<core_list> by_numa_node(const std::vector<usable_core>& cores);

cpu_set cpus_of(std::span<const usable_core* const> cores);

} // namespace hwsplit::opal
