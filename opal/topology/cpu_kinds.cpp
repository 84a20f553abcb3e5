#include "opal/topology/cpu_kinds.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

namespace hwsplit::opal {

#if HWLOC_API_VERSION >= 0x00020400
namespace {

using attributes = std::map<std::string_view, const char*>;

bool measures_speed(std::string_view name) {
    return name == "LinuxCapacity" || name == "FrequencyMaxMHz" || name == "FrequencyBaseMHz";
}

bool same_attribute(const attributes::value_type& left, const attributes::value_type& right) {
    if (left.first != right.first || !measures_speed(left.first))
        return left.first == right.first && std::string_view(left.second) == right.second;
    const auto [low, high] = std::minmax(
        {std::strtol(left.second, nullptr, 10), std::strtol(right.second, nullptr, 10)});
    return static_cast<double>(low) >= 0.95 * static_cast<double>(high);
}

// Without attributes, nothing says that hwloc's reason to part them is a small one.
bool are_alike(const attributes& left, const attributes& right) {
    return !left.empty() && std::ranges::equal(left, right, same_attribute);
}

} // namespace

std::vector<part> cpu_kinds_of(hwloc_topology_t source) {
    std::vector<part> kinds;
    // Of each kind's slowest cores, since hwloc lists those first.
    std::vector<attributes> described;
    for (int index = 0; index < hwloc_cpukinds_get_nr(source, 0); ++index) {
        cpu_set cpus;
        int efficiency = 0;
        unsigned count = 0;
        hwloc_info_s* infos = nullptr;
        if (hwloc_cpukinds_get_info(source, static_cast<unsigned>(index), cpus.bits(), &efficiency,
                                    &count, &infos, 0) != 0)
            throw unreadable("hwloc cannot list the kinds of core");
        attributes own;
        for (const hwloc_info_s& info : std::span(infos, count))
            own.emplace(info.name, info.value);

        const auto alike =
            std::ranges::find_if(described, [&](const auto& each) { return are_alike(each, own); });
        if (alike != described.end()) {
            kinds[static_cast<std::size_t>(alike - described.begin())].complete_cpus |= cpus;
        } else {
            kinds.push_back({resource::cpu_kind, {}, std::move(cpus), std::max(efficiency, 0)});
            described.push_back(std::move(own));
        }
    }
    for (part& kind : kinds) {
        kind.cpus = cpu_set(hwloc_topology_get_topology_cpuset(source));
        kind.cpus &= kind.complete_cpus;
    }
    return kinds;
}
#else
std::vector<part> cpu_kinds_of(hwloc_topology_t /*source*/) {
    return {};
}
#endif

} // namespace hwsplit::opal
