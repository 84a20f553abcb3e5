// How near a binding is to a device.
#pragma once

#include "opal/device/device.hpp"
#include "opal/topology/discovery.hpp"

#include <map>

namespace hwsplit::opal {

// The smallest instance that holds both sets of CPUs, or else the machine. A kind of core is not a
// place, and takes no part.
const instance& smallest_common_instance(const topology& layout, const cpu_set& binding,
                                         const cpu_set& local_cpus);

// 0 for a binding within the device's local CPUs, and otherwise the number of CPUs in the smallest
// instance that holds both. An empty binding is as far as can be.
int distance_between(const topology& layout, const cpu_set& binding, const cpu_set& local_cpus);

class device_map {
public:
    // From a view with `contents::cpus_and_pci`.
    explicit device_map(hwloc_topology_t source);

    const topology& layout() const { return layout_; }

    // An unknown address takes the local CPUs of its function 0, and failing that has none.
    const cpu_set& local_cpus(pci_address address) const;

private:
    topology layout_;
    std::map<pci_address, cpu_set> local_cpus_;
    cpu_set no_cpus_;
};

// Discovered at the first call. Throws `unreadable`, and then tries again at the next.
const device_map& this_machines_devices();

} // namespace hwsplit::opal
