// What the text and the picture both show of a kind of node.
#pragma once

#include "opal/diagnosis/analysis.hpp"

namespace hwsplit::opal {

struct core_cell {
    bool in_job;
    // Its last-level cache is not the one of the core before it.
    bool starts_cache;
    // Those that can run on it.
    std::vector<int> ranks;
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
    // As "GPU c1:00.0,c6:00.0" and "NIC ...".
    std::vector<std::string> devices;
};

// All text is printable ASCII.
struct node_map {
    std::string names;
    std::string hardware_line;
    std::string use_line;
    // What the bars between cores part, such as "L3 caches"; empty if there are none.
    std::string caches;
    std::vector<map_row> rows;
    // Those that are within no row.
    std::vector<int> spanning_ranks;
    bool has_gpus = false;
};

// A report draws no more kinds of node than this, unless it lists every rank.
inline constexpr std::size_t map_limit = 8;

node_map map_of(const analysis& judged, const node_kind& kind);

// "No warnings", or "1 warning and 2 notes", with the size of the job.
std::string verdict_of(const analysis& judged);
// What was assumed about threads, as a sentence.
std::string assumption_of(const analysis& judged);

} // namespace hwsplit::opal
