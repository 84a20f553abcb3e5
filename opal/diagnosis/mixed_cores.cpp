// Ranks on different kinds of core.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>
#include <climits>

namespace hwsplit::opal {

void check_mixed_cores(const node_state& node, node_findings& found) {
    const topology& layout = node.index.machine.layout;
    const auto kinds = layout.instances(resource::cpu_kind);
    if (kinds.empty())
        return;
    std::map<const footprint*, positions> kinds_in;
    std::map<positions, local_ranks> by_kinds;
    for (const std::size_t local : node.known) {
        const footprint* reach = node.rank(local).reach;
        const auto [known, added] = kinds_in.try_emplace(reach);
        if (added)
            known->second = touched(layout, resource::cpu_kind, reach->cpus);
        by_kinds[known->second].push_back(local);
    }
    if (by_kinds.size() < 2)
        return;

    // A rank is as fast as its slowest core. Where speeds are unknown, the most ranks set the norm.
    const auto speed = [&](const positions& own) {
        int slowest = INT_MAX;
        for (const std::size_t kind : own)
            slowest = std::min(slowest, kinds[kind].efficiency);
        return slowest;
    };
    const auto& [fast_kinds, fast] = *std::ranges::max_element(by_kinds, {}, [&](const auto& each) {
        return std::pair(speed(each.first), each.second.size());
    });
    local_ranks others;
    std::ranges::set_difference(node.known, fast, std::back_inserter(others));
    const bool slower = speed(kinds_in[node.rank(others.front()).reach]) < speed(fast_kinds);
    found.push_back(
        {{finding_code::mixed_cores, "", false},
         others,
         std::format("{} of {} are on {} kind of core than the rest. Ranks that wait for "
                     "each other run at the pace of the slowest.",
                     others.size(), counted(node.known.size(), "rank"),
                     slower ? "a slower" : "another"),
         replan::no,
         "Use only as many ranks as one kind holds, or share out the work by a split by "
         "CPUKind."});
}

} // namespace hwsplit::opal
