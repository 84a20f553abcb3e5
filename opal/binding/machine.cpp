#include "opal/binding/machine.hpp"

#include "opal/launcher/launcher.hpp"
#include "opal/system/ample_stack.hpp"
#include "opal/system/environment.hpp"
#include "opal/system/once.hpp"
#include "opal/topology/discovery.hpp"

#include <unistd.h>

#include <string>

namespace hwsplit::opal {
namespace {

once<machine> known_machine;

// Whether the environment asks for a topology of this process's own.
bool is_configured() {
    return topology_is_described() || !environment("HWLOC_THISSYSTEM").empty();
}

bool take_launchers_copy() {
    auto copy = this_launcher().topology_copy();
    if (copy)
        adopt_topology(std::move(*copy));
    return copy.has_value();
}

machine discover_machine() {
    const hwloc_view view = hwloc_view::discover(contents::cpus);
    machine result{topology_of(view.get()), hwloc_topology_is_thissystem(view.get()) != 0, {}};
    // A site may keep each node's own topology in a file. Cgroups still apply to that.
    if (topology_is_described() && result.layout.cpus().size() != sysconf(_SC_NPROCESSORS_ONLN))
        result.described_allowed.emplace(hwloc_topology_get_allowed_cpuset(view.get()));
    return result;
}

} // namespace

cpu_set machine::allowed() const {
    if (described_allowed)
        return *described_allowed;

    // hwloc knows every layout of cgroups, and a bare row of CPUs is all it needs to read them.
    static once<hwloc_view> row;
    static std::mutex reading;
    const hwloc_view& view = row.get([&] {
        return with_ample_stack([&] {
            return hwloc_view::from_synthetic("pu:" + std::to_string(layout.cpus().last() + 1),
                                              HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM);
        });
    });
    const std::lock_guard lock(reading);
    if (hwloc_topology_allow(view.get(), nullptr, nullptr, HWLOC_ALLOW_FLAG_ALL) != 0 ||
        hwloc_topology_allow(view.get(), nullptr, nullptr, HWLOC_ALLOW_FLAG_LOCAL_RESTRICTIONS) !=
            0)
        throw unreadable("hwloc cannot read which CPUs the cgroup allows");
    cpu_set cpus(hwloc_topology_get_allowed_cpuset(view.get()));
    cpus &= layout.cpus();
    return cpus;
}

bool needs_discovery() {
    return !known_machine.is_made() && !is_configured() && !take_launchers_copy();
}

void adopt_topology(topology layout) {
    known_machine.get([&] { return machine{std::move(layout), true, std::nullopt}; });
}

const machine& this_machine() {
    if (!known_machine.is_made() && !is_configured())
        take_launchers_copy();
    return known_machine.get([] { return with_ample_stack(discover_machine); });
}

} // namespace hwsplit::opal
