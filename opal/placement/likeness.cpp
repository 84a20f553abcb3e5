#include "opal/placement/likeness.hpp"

#include "opal/placement/snapshot.hpp"

#include <algorithm>
#include <span>

namespace hwsplit::opal {
namespace {

std::string shape_of(hardware machine) {
    for (peripheral& each : machine.devices)
        each.address = each.model + " " + each.local.list();
    std::sort(machine.devices.begin(), machine.devices.end(),
              [](const auto& left, const auto& right) { return left.address < right.address; });
    return describe(machine);
}

using node_by_memory = std::pair<double, std::size_t>;

// Measuring from the median keeps one odd node from cutting the usual ones in two.
void number_by_memory(std::span<const node_by_memory> sorted, std::vector<int>& classes,
                      int& next) {
    if (sorted.empty())
        return;
    const double median = sorted[sorted.size() / 2].first;
    const auto below = [&](const node_by_memory& node) { return node.first < median * 0.98; };
    const auto within = [&](const node_by_memory& node) { return node.first * 0.98 <= median; };
    const auto first = std::partition_point(sorted.begin(), sorted.end(), below);
    const auto end = std::partition_point(first, sorted.end(), within);
    std::for_each(first, end, [&](const node_by_memory& node) { classes[node.second] = next; });
    ++next;
    number_by_memory({sorted.begin(), first}, classes, next);
    number_by_memory({end, sorted.end()}, classes, next);
}

} // namespace

std::vector<int> hardware_classes(const placement& job) {
    std::map<std::string, std::vector<node_by_memory>> by_shape;
    std::vector<std::vector<node_by_memory>*> list_of{&by_shape[""]};
    for (const hardware& machine : job.machines)
        list_of.push_back(&by_shape[shape_of(machine)]);
    for (std::size_t node = 0; node < job.nodes.size(); ++node)
        list_of[static_cast<std::size_t>(job.nodes[node].hardware - unknown)]->emplace_back(
            static_cast<double>(job.nodes[node].memory), node);

    std::vector<int> classes(job.nodes.size());
    int next = 0;
    for (auto& [shape, nodes] : by_shape) {
        std::sort(nodes.begin(), nodes.end());
        number_by_memory(nodes, classes, next);
    }
    return classes;
}

} // namespace hwsplit::opal
