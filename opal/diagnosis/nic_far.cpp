// A rank that is far from every network card.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// NVIDIA's, Cray's Slingshot, Omni-Path, Bull's BXI and Amazon's EFA.
bool is_interconnect(const peripheral& card) {
    return std::ranges::any_of(
        std::array{"15b3:", "17db:", "1590:0371", "8086:24f", "434e:", "119f:", "1d0f:efa"},
        [&](const char* model) { return card.model.starts_with(model); });
}

// Beside an interconnect, the others are for management.
device_list cards_for_mpi(const hardware& machine) {
    device_list cards;
    device_list fast;
    for (std::size_t device = 0; device < machine.devices.size(); ++device)
        if (!machine.devices[device].is_gpu)
            (is_interconnect(machine.devices[device]) ? fast : cards).push_back(device);
    return fast.empty() ? cards : fast;
}

} // namespace

void check_nic_far(const node_state& node, node_findings& found) {
    const device_list cards = cards_for_mpi(node.index.machine);
    if (cards.empty())
        return;
    local_ranks other_numa_node;
    local_ranks other_package;
    for (const std::size_t local : node.known) {
        const remoteness distance = node.remoteness_to(*node.rank(local).reach, cards);
        if (distance != remoteness::same_numa_node)
            other_numa_node.push_back(local);
        if (distance == remoteness::other_package)
            other_package.push_back(local);
    }
    // That only some ranks of a package are beside its card is the usual way to fill a node.
    const local_ranks& far = other_numa_node == node.known ? other_numa_node : other_package;
    if (far.empty())
        return;
    const footprint& reach = *node.rank(far.front()).reach;
    const std::size_t card = *std::ranges::min_element(
        cards, {}, [&](std::size_t each) { return node.remoteness_to(reach, {each}); });
    found.push_back({{finding_code::nic_far, "", false},
                     far,
                     std::format("{} is on {}, and the nearest network card on {}, which adds "
                                 "latency to messages between nodes.",
                                 node.subject({far.front()}), node.numa_nodes_of(reach),
                                 node.numa_nodes_of(*node.index.device_locality[card])),
                     replan::no,
                     "If latency matters, put the ranks that send most beside the card."});
}

} // namespace hwsplit::opal
