#include "opal/placement/footprint.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

bool overlap(const positions& one, const positions& other) {
    return std::ranges::any_of(
        one, [&](std::size_t position) { return std::ranges::binary_search(other, position); });
}

} // namespace

resource core_type(const topology& layout) {
    return layout.instances(resource::core).empty() ? resource::pu : resource::core;
}

positions touched(const topology& layout, resource type, const cpu_set& cpus) {
    positions found;
    for (int cpu = cpus.first(); cpu >= 0; cpu = cpus.next(cpu))
        if (const instance* holder = layout.holding(type, cpu)) {
            const auto position = static_cast<std::size_t>(holder - layout.instances(type).data());
            if (found.empty() || found.back() != position)
                found.push_back(position);
        }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

remoteness remoteness_of(const footprint& one, const footprint& other) {
    if (one.cpus.intersects(other.cpus) || overlap(one.numa_nodes, other.numa_nodes))
        return remoteness::same_numa_node;
    return overlap(one.packages, other.packages) ? remoteness::same_package
                                                 : remoteness::other_package;
}

const footprint& footprint_table::of(const cpu_set& cpus) {
    cpu_set present = cpus;
    present &= layout_.cpus();
    const auto [known, added] = known_.try_emplace(present.list());
    if (added)
        known->second = {present, touched(layout_, resource::pu, present),
                         touched(layout_, core_type(layout_), present),
                         touched(layout_, resource::numa_node, present),
                         touched(layout_, resource::package, present)};
    return known->second;
}

} // namespace hwsplit::opal
