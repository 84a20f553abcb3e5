// Ranks that cannot be judged.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::opal {

void check_unreadable(const folded_job& folded, std::vector<finding>& found) {
    std::vector<int> ranks;
    for (int rank = 0; rank < folded.job().rank_count(); ++rank)
        if (folded.profile_of(rank).binding == nullptr)
            ranks.push_back(rank);
    if (ranks.empty())
        return;
    const std::string& problem = folded.profile_of(ranks.front()).context->problem;
    found.push_back({{finding_code::unreadable, "", true},
                     std::move(ranks),
                     "Their placement is unknown, and so is not judged: " +
                         (problem.empty() ? "it does not fit their node's topology"
                                          : abridged(printable(problem), 300)) +
                         ".",
                     "Make /sys and /proc visible to them, and check their HWLOC_ variables."});
}

} // namespace hwsplit::opal
