#include "opal/topology/topology.hpp"

#include <algorithm>
#include <string>
#include <tuple>

namespace hwsplit::opal {

topology::topology(std::vector<part> parts) {
    // Narrow parts choose first, so memory beside or above a NUMA node gets only the CPUs left.
    std::vector<std::pair<int, part*>> narrowest_first;
    narrowest_first.reserve(parts.size());
    for (part& each : parts) {
        each.complete_cpus |= each.cpus;
        // An endless set has no size.
        const int size = each.complete_cpus.size();
        if (size < 0 || each.complete_cpus.last() >= cpu_limit)
            throw unreadable("the topology has CPU numbers past " + std::to_string(cpu_limit - 1));
        narrowest_first.emplace_back(size, &each);
    }
    std::sort(narrowest_first.begin(), narrowest_first.end());

    std::array<cpu_set, node_resource_count> taken;
    for (const auto& [size, each] : narrowest_first) {
        cpu_set& gone = taken[index_of(each->type)];
        each->cpus -= gone;
        each->complete_cpus -= gone;
        gone |= each->complete_cpus;
        if (!each->cpus.empty())
            instances_[index_of(each->type)].push_back(
                {each->type, std::move(each->cpus), each->complete_cpus.first(),
                 each->complete_cpus.size(), each->type != resource::cpu_kind, each->efficiency});
    }
    if (instances(resource::machine).size() != 1)
        throw unreadable("the topology has no CPUs");
    if (auto& kinds = instances_[index_of(resource::cpu_kind)]; kinds.size() < 2)
        kinds.clear();
    for (const resource type : node_resources)
        index(type);
    mark_partial_overlaps();
}

void topology::index(resource type) {
    auto& all = instances_[index_of(type)];
    std::sort(all.begin(), all.end(),
              [](const instance& left, const instance& right) { return left.id < right.id; });
    auto& positions = positions_[index_of(type)];
    positions.assign(all.empty() ? 0 : static_cast<std::size_t>(cpus().last()) + 1, -1);
    for (std::size_t position = 0; position < all.size(); ++position) {
        const cpu_set& own = all[position].cpus;
        if (!cpus().contains(own))
            throw unreadable("the topology has CPUs outside its machine");
        for (int cpu = own.first(); cpu >= 0; cpu = own.next(cpu))
            positions[static_cast<std::size_t>(cpu)] = static_cast<int>(position);
    }
}

// hwloc's objects form a tree. Only what is left of a wide NUMA node can cut across it.
void topology::mark_partial_overlaps() {
    for (instance& memory : instances_[index_of(resource::numa_node)])
        for (const resource type : node_resources) {
            if (type == resource::cpu_kind)
                continue;
            for (instance& other : instances_[index_of(type)])
                if (memory.cpus.intersects(other.cpus) && !memory.cpus.contains(other.cpus) &&
                    !other.cpus.contains(memory.cpus))
                    memory.nests = other.nests = false;
        }
}

const instance* topology::holding(resource type, int cpu) const {
    const auto& positions = positions_[index_of(type)];
    if (cpu < 0 || static_cast<std::size_t>(cpu) >= positions.size())
        return nullptr;
    const int position = positions[static_cast<std::size_t>(cpu)];
    return position < 0 ? nullptr : &instances(type)[static_cast<std::size_t>(position)];
}

const instance* topology::enclosing(resource type, const cpu_set& binding) const {
    const instance* candidate = holding(type, binding.first());
    return candidate != nullptr && candidate->cpus.contains(binding) ? candidate : nullptr;
}

std::vector<const instance*> topology::path(const cpu_set& binding) const {
    std::vector<const instance*> steps;
    steps.reserve(node_resource_count);
    for (const resource type : node_resources)
        if (const instance* step = enclosing(type, binding); step != nullptr && step->nests)
            steps.push_back(step);
    // The complete size keeps the order alike in copies that omit different CPUs.
    const auto depth = [](const instance* step) {
        return std::tuple(-step->cpus.size(), -step->complete_size, step->type);
    };
    std::sort(steps.begin(), steps.end(), [&](const instance* left, const instance* right) {
        return depth(left) < depth(right);
    });
    return steps;
}

resource name_in_path(std::span<const instance* const> path, std::size_t depth) {
    resource name = path[depth]->type;
    for (const instance* step : path.subspan(depth))
        if (step->cpus == path[depth]->cpus)
            name = std::min(name, step->type);
    return name;
}

} // namespace hwsplit::opal
