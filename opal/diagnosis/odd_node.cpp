// Nodes that differ from the majority.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// Which rank has which place makes no difference to the node's speed.
std::pair<std::string, std::vector<int>> placement_in(const node_class& nodes) {
    std::vector<int> signatures(nodes.ranks.size());
    std::ranges::transform(nodes.ranks, signatures.begin(), &rank_profile::signature);
    std::ranges::sort(signatures);
    return {nodes.index != nullptr ? nodes.job_cpus->cpus.list() : "", signatures};
}

} // namespace

void check_odd_nodes(const folded_job& folded, std::vector<finding>& found) {
    const node_class& usual = folded.classes().front();
    const auto usual_placement = placement_in(usual);
    for (const bool by_hardware : {true, false}) {
        std::vector<int> ranks;
        std::vector<std::string_view> names;
        for (const node_class& each : folded.classes())
            if ((each.hardware_class != usual.hardware_class) == by_hardware &&
                (by_hardware || placement_in(each) != usual_placement))
                for (const entry node : each.nodes) {
                    names.emplace_back(folded.job().node(node).name);
                    ranks.insert(ranks.end(), folded.ranks_on(node).begin(),
                                 folded.ranks_on(node).end());
                }
        if (ranks.empty())
            continue;
        const char* cause = by_hardware ? "hardware" : "placement";
        found.push_back(
            {{finding_code::odd_node, cause, false},
             std::move(ranks),
             std::format("The {} of {} differs from the majority's. Ranks that wait for each other "
                         "run at the pace of the slowest node.",
                         cause, abridged(fold_hosts(names), 60)),
             by_hardware
                 ? "If that is not meant, leave the node out of the job and tell the staff."
                 : "If that is not meant, give every node the same ranks, bindings, GPUs and "
                   "memory policy."});
    }
}

} // namespace hwsplit::opal
