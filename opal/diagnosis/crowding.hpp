// Which threads cannot each have a CPU, or a core.
#pragma once

#include "opal/diagnosis/rules.hpp"

namespace hwsplit::opal {

// For each local rank.
using node_threads = std::vector<thread_sets>;

// Those of the ranks' profiles, or where a profile has the other `choice`, that.
node_threads threads_of(const node_state& node,
                        thread_sets rank_profile::* choice = &rank_profile::threads);

struct crowding {
    // The ranks with a thread in some set of threads that outnumber the units that they can use.
    local_ranks ranks;
    // The first such set, as "Rank 3 has 16 threads on 1 core".
    std::string example;
};

// The unit is footprint::pus or footprint::cores.
crowding find_crowding(const node_state& node, const node_threads& threads,
                       positions footprint::* unit);

// Adds a finding for the ranks whose bindings are too small, and one for those whose threads are
// pinned together within large enough bindings. `effect` follows the example.
void report_crowding(const node_state& node, node_threads threads, positions footprint::* unit,
                     finding_code code, bool warning, const std::string& effect,
                     node_findings& found);

// Adds a note if, of the ranks that are not crowded, some would be under GCC's OpenMP.
void note_gcc_crowding(const node_state& node, positions footprint::* unit, finding_code code,
                       node_findings& found);

} // namespace hwsplit::opal
