// What the text and the picture both show of a class of nodes.
#pragma once

#include "opal/diagnosis/analysis.hpp"

namespace hwsplit::opal {

struct core_cell {
    bool in_job = false;
    // Its last-level cache is not the one of the core before it.
    bool starts_cache = false;
    // How many ranks can run on it, and the first few, as positions in the map's ranks.
    std::size_t rank_count = 0;
    std::vector<std::size_t> ranks;
    // For each of its CPUs. Threads that float are spread out, as the kernel would do.
    std::vector<int> threads;
    // Some of them cannot leave it.
    bool pinned = false;
    // It has too many, and a warning says so.
    bool crowded = false;
};

// The cores that share a package and a NUMA node.
struct map_row {
    std::string package;
    std::string numa_node;
    cpu_set cpus;
    std::vector<core_cell> cores;
    int free_cores = 0;
    // Those that are within the row.
    std::vector<int> ranks;
};

struct map_device {
    // As "GPU 4", and "d1:00.0".
    std::string name;
    std::string address;
    bool is_gpu;
    // The first that it is local to.
    std::size_t row;
    // The ranks that have been given it.
    std::vector<int> ranks;
};

struct map_rank {
    int rank;
    // The GPUs that it has been given, as positions in the map's devices.
    std::vector<std::size_t> gpus;
    std::set<finding_code> warnings;
};

// All text is printable ASCII.
struct node_map {
    std::string names;
    std::string hardware_line;
    std::string use_line;
    // What the gaps between cores part, such as "L3 caches"; empty if there are none.
    std::string caches;
    std::vector<map_row> rows;
    std::vector<map_device> devices;
    // By local rank.
    std::vector<map_rank> ranks;
    // Those that are within no row.
    std::vector<int> spanning_ranks;
};

// A report draws no more classes of node than this, unless it lists every rank.
inline constexpr std::size_t map_limit = 8;

node_map map_of(const analysis& judged, const node_class& nodes);

// The job's cores that no binding touches.
std::size_t free_cores_of(const node_class& nodes);

} // namespace hwsplit::opal
