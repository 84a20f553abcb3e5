#include "opal/plan/request.hpp"

#include "opal/binding/machine.hpp"
#include "opal/binding/node.hpp"
#include "opal/placement/probe.hpp"
#include "opal/plan/cpu_list.hpp"
#include "opal/system/kernel_file.hpp"
#include "opal/topology/discovery.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace hwsplit::opal {
namespace {

offered_node node_in(const hwloc_view& view, std::string name) {
    offered_node node{std::move(name),
                      hardware_in(view.get()),
                      cpu_set(hwloc_topology_get_allowed_cpuset(view.get())),
                      {}};
    node.gpus = gpus_of(node.parts);
    return node;
}

// hwloc reads every PCI device's configuration space, which takes most of bind's time (make bench
// PARTS=plan). These two files are cached, and rule GPUs out on most nodes that have none.
bool may_have_gpus() {
    if (topology_is_described())
        return true;
    std::error_code failure;
    for (const auto& device :
         std::filesystem::directory_iterator("/sys/bus/pci/devices", failure)) {
        const auto number = [&](const char* file, int shift = 0) {
            const std::string text = kernel_file(device.path() / file);
            return static_cast<std::uint16_t>(std::strtoul(text.c_str(), nullptr, 16) >> shift);
        };
        if (is_gpu({{}, number("class", 8), number("vendor"), 0, {}}))
            return true;
    }
    return false;
}

} // namespace

offered_node this_offered_node(bool with_gpus) {
    // The launcher's copy of the topology saves a discovery, but has no PCI devices.
    if (!with_gpus || !may_have_gpus())
        return {
            this_node_name(), hardware{this_machine().layout, {}}, this_machine().allowed(), {}};
    offered_node node = node_in(hwloc_view::discover(contents::cpus_and_pci), this_node_name());
    if (topology_is_described())
        node.cpus = this_machine().allowed();
    return node;
}

offered_node described_node(const std::string& path) {
    return node_in(hwloc_view::from_xml_file(path, contents::cpus_and_pci),
                   std::filesystem::path(path).stem());
}

offered_node usual_node_of(placement job) {
    std::vector<int> counts(job.machines.size());
    for (const placed_node& node : job.nodes)
        if (node.hardware != unknown)
            ++counts[static_cast<std::size_t>(node.hardware)];
    const auto usual = std::ranges::max_element(counts) - counts.begin();
    const auto first = std::ranges::find(job.nodes, usual, &placed_node::hardware);
    if (first == job.nodes.end())
        throw std::invalid_argument("the snapshot has no node whose hardware is known");

    offered_node node{
        first->name, std::move(job.machines[static_cast<std::size_t>(usual)]), {}, {}};
    for (const placed_rank& rank : job.ranks)
        if (rank.node == first - job.nodes.begin() && rank.allowed != unknown)
            node.cpus |= job.cpu_sets[rank.allowed];
    if (node.cpus.empty())
        node.cpus = node.parts.layout.cpus();
    node.gpus = gpus_of(node.parts);
    return node;
}

gpu_visibility own_gpu_visibility(const hardware& node) {
    const variable_map variables = without_doubt(variables_where(bears_on_gpus));
    return visible_gpus(node.devices, variables, read_gpu_access(variables));
}

plan_request request_of(const offered_node& node, const plan_choices& chosen, int ranks) {
    if (chosen.cpus)
        require_cpus_on_node(*chosen.cpus, node.parts.layout.cpus());
    return {chosen.cpus.value_or(node.cpus), node.gpus, ranks, chosen.threads,
            chosen.gpus.value_or(node.gpus.empty() ? 0 : 1)};
}

} // namespace hwsplit::opal
