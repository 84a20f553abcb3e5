// More threads than CPUs.
#include "opal/diagnosis/crowding.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

void note_default_team(const node_state& node, node_findings& found) {
    const auto is_assumed = [&](std::size_t local) {
        return node.rank(local).source == thread_source::assumed;
    };
    if (std::ranges::none_of(node.known, is_assumed))
        return;
    const crowding crowded =
        find_crowding(node, threads_of(node, &rank_profile::default_threads), &footprint::pus);
    if (!crowded.ranks.empty())
        found.push_back({{finding_code::oversubscribed, "default count", false},
                         crowded.ranks,
                         crowded.example + " if the program uses OpenMP, which without "
                                           "OMP_NUM_THREADS starts one for each CPU of a binding.",
                         replan::no,
                         "Set OMP_NUM_THREADS, to 1 for a program without threads."});
}

} // namespace

void check_oversubscribed(const node_state& node, node_findings& found) {
    const std::size_t before = found.size();
    report_crowding(node, threads_of(node), &footprint::pus, finding_code::oversubscribed, true,
                    ", so they take turns, and every rank that waits for them waits longer.",
                    found);
    if (found.size() == before)
        note_default_team(node, found);
    note_gcc_crowding(node, &footprint::pus, finding_code::oversubscribed, found);
}

} // namespace hwsplit::opal
