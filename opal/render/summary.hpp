// The sentences that every form of the report shares. All are printable ASCII.
#pragma once

#include "opal/diagnosis/analysis.hpp"
#include "opal/placement/groups.hpp"

namespace hwsplit::opal {

// "No warnings", or "1 warning and 2 notes", with the size of the job.
std::string verdict_of(const analysis& judged);

// What was assumed or seen of threads.
std::string assumption_of(const analysis& judged);

// "512 nodes under 17 switches, 3 of them with a single node."
std::string spread_in_words(const folded_job& folded, const network_spread& level);

// "warning: unbound" or "note: unbound".
std::string title_of(const finding& found);

// "ranks 0-3", or where nodes are alike in it, "local ranks 2 and 5 of each node".
std::string concerned_in_words(const folded_job& folded, const std::vector<int>& ranks);

// Broken with backslashes within a launcher's options, so that a shell takes them when pasted.
// Options that an earlier finding has are not repeated.
std::vector<std::string> remedy_lines(const analysis& judged, const finding& found,
                                      std::size_t width);

} // namespace hwsplit::opal
