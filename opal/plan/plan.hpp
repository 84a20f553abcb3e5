// The best placement of a node's ranks. A remedy, `hwsplit plan` and `hwsplit bind` all use it.
#pragma once

#include "opal/placement/placement.hpp"

namespace hwsplit::opal {

// Positions in `hardware::devices`.
using device_list = std::vector<std::size_t>;

struct plan_request {
    // What may be used. CPUs that the node lacks are ignored.
    cpu_set cpus;
    device_list gpus;
    int ranks = 1;
    // Without a count, each rank gets an equal share of the cores.
    std::optional<int> threads;
    int gpus_per_rank = 0;
};

struct planned_rank {
    // With every usable CPU of each core that it has to itself.
    cpu_set cpus;
    device_list gpus;
};

struct plan {
    // By local rank, in the order of the hardware.
    std::vector<planned_rank> ranks;
    int threads = 1;
    int gpus_per_rank = 0;
    // The threads outnumber the cores.
    bool shares_cores = false;
    // If false, the node cannot hold the request, and the plan has fewer ranks, threads or GPUs.
    bool fits = true;
};

// In order of priority:
//  1. no CPU is shared, and no core while others are free;
//  2. as few ranks as possible straddle NUMA nodes;
//  3. the GPUs' loads differ by at most one, and ranks are near theirs;
//  4. ranks are spread evenly over packages, then NUMA nodes, then L3 caches;
//  5. fast cores come before slow ones.
// Throws std::invalid_argument if no CPU is usable, or there is no rank or thread.
plan plan_node(const hardware& node, const plan_request& request);

// Those that programs compute on.
device_list gpus_of(const hardware& node);

} // namespace hwsplit::opal
