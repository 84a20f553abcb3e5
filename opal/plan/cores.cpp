#include "opal/plan/cores.hpp"

#include <algorithm>
#include <map>

namespace hwsplit::opal {

std::vector<usable_core> usable_cores(const topology& layout, const cpu_set& usable) {
    const auto id = [&](resource type, int cpu) {
        const instance* holder = layout.holding(type, cpu);
        return holder != nullptr ? holder->id : -1;
    };
    std::map<std::array<int, 6>, usable_core> by_path;
    // Where a NUMA node starts in a package: its id may be a CPU of another, or none.
    std::map<std::pair<int, int>, int> starts;
    const cpu_set& all = layout.cpus();
    for (int cpu = all.first(); cpu >= 0; cpu = all.next(cpu)) {
        if (!usable.contains(cpu))
            continue;
        const int package = id(resource::package, cpu);
        const int numa_node = id(resource::numa_node, cpu);
        const int l3_cache = id(resource::l3_cache, cpu);
        const int core = id(resource::core, cpu);
        const instance* kind = layout.holding(resource::cpu_kind, cpu);
        const std::array path{package,
                              starts.try_emplace({package, numa_node}, cpu).first->second,
                              id(resource::die, cpu),
                              l3_cache,
                              id(resource::l2_cache, cpu),
                              core >= 0 ? core : cpu};
        const usable_core found{
            {}, package, numa_node, l3_cache, kind != nullptr ? kind->efficiency : 0};
        by_path.try_emplace(path, found).first->second.cpus.push_back(cpu);
    }
    std::vector<usable_core> cores;
    cores.reserve(by_path.size());
    for (auto& [path, core] : by_path)
        cores.push_back(std::move(core));
    return cores;
}

std::vector<core_list> by_numa_node(const std::vector<usable_core>& cores) {
    std::vector<core_list> groups;
    std::map<std::pair<int, int>, std::size_t> positions;
    for (const usable_core& core : cores) {
        const std::pair key(core.numa_node, core.numa_node >= 0 ? 0 : core.package);
        const auto [known, added] = positions.try_emplace(key, groups.size());
        if (added)
            groups.emplace_back();
        groups[known->second].push_back(&core);
    }
    return groups;
}

cpu_set cpus_of(std::span<const usable_core* const> cores) {
    cpu_set cpus;
    for (const usable_core* core : cores)
        for (const int cpu : core->cpus)
            cpus.insert(cpu);
    return cpus;
}

} // namespace hwsplit::opal
