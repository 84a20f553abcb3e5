// Which CPUs are near each PCI device.
#pragma once

#include "opal/device/device.hpp"
#include "opal/topology/discovery.hpp"

#include <map>

namespace hwsplit::opal {

enum class distance : std::uint8_t { local, same_package, far };

// The CPUs of the nearest part of the machine above a PCI device that has any.
cpu_set local_cpus(hwloc_obj_t pci_device);

class locality {
public:
    locality(const topology& layout, cpu_set local);
    distance from(const cpu_set& binding) const;

private:
    cpu_set local_;
    // All of the packages that the local CPUs are in.
    cpu_set package_;
};

class device_map {
public:
    device_map() = default;
    // From a view with `detail::cpus_and_pci`.
    explicit device_map(hwloc_topology_t source);

    // An unknown address takes the locality of its function 0, and failing that is far.
    distance between(const cpu_set& binding, pci_address address) const;

private:
    std::map<pci_address, locality> localities_;
};

// Discovered at the first call. Throws `unreadable`, and then tries again at the next.
const device_map& this_machines_devices();

} // namespace hwsplit::opal
