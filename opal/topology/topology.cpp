#include "opal/topology/topology.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

namespace hwsplit::opal {
namespace {

template <class Instance>
auto plain_fields(Instance& one) {
    return std::tie(one.type, one.id, one.size, one.complete_size, one.nests, one.efficiency,
                    one.os_index, one.bytes);
}

} // namespace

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
    std::ranges::sort(narrowest_first);

    std::array<cpu_set, node_resource_count> taken;
    for (const auto& [size, each] : narrowest_first) {
        cpu_set& gone = taken[index_of(each->type)];
        each->cpus -= gone;
        each->complete_cpus -= gone;
        gone |= each->complete_cpus;
        if (const int cpu_count = each->cpus.size(); cpu_count > 0)
            instances_[index_of(each->type)].push_back(
                {each->type, std::move(each->cpus), each->complete_cpus.first(), cpu_count,
                 each->complete_cpus.size(), each->type != resource::cpu_kind, each->efficiency,
                 each->os_index, each->bytes});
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
    std::ranges::sort(
        all, [](const instance& left, const instance& right) { return left.id < right.id; });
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
    for (const resource type : node_resources) {
        if (type == resource::cpu_kind || instances(type).empty())
            continue;
        for (instance& memory : instances_[index_of(resource::numa_node)]) {
            std::map<int, int> common_cpus;
            for (int cpu = memory.cpus.first(); cpu >= 0; cpu = memory.cpus.next(cpu))
                ++common_cpus[positions_[index_of(type)][static_cast<std::size_t>(cpu)]];
            common_cpus.erase(-1);
            for (const auto& [position, count] : common_cpus)
                if (instance& other =
                        instances_[index_of(type)][static_cast<std::size_t>(position)];
                    count < memory.size && count < other.size)
                    memory.nests = other.nests = false;
        }
    }
}

void topology::write(byte_writer& output) const {
    for (const auto& of_type : instances_)
        for (const instance& each : of_type) {
            std::apply([&](auto... field) { (output.put(field), ...); }, plain_fields(each));
            output.put_all(each.cpus.mask());
        }
}

topology::topology(byte_reader& input) {
    while (!input.at_end()) {
        instance each{};
        std::apply([&]<class... Field>(Field&... field) { ((field = input.take<Field>()), ...); },
                   plain_fields(each));
        each.cpus = cpu_set::from_mask(input.take_all<unsigned long>());
        instances_[index_of(each.type)].push_back(std::move(each));
    }
    for (const resource type : node_resources)
        index(type);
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

} // namespace hwsplit::opal
