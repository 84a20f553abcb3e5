// A node's PCI devices.
#pragma once

#include "opal/device/device.hpp"
#include "opal/topology/cpu_set.hpp"

#include <string>
#include <vector>

namespace hwsplit::opal {

struct pci_device {
    pci_address address;
    std::uint16_t class_id;
    std::uint16_t vendor_id;
    std::uint16_t device_id;
    // Those of the nearest part of the machine above it that has any.
    cpu_set local_cpus;
};

// In order of address, from a view with `contents::cpus_and_pci`.
std::vector<pci_device> pci_devices(hwloc_topology_t source);

// A display or accelerator device from NVIDIA, AMD or Intel, but not a management chip.
bool is_gpu(const pci_device& pci);

// A GPU or a network card.
struct peripheral {
    bool is_gpu;
    std::string address;
    // The PCI vendor and device, as "10de:20b0".
    std::string model;
    cpu_set local;
};

// In order of address, from the same view.
std::vector<peripheral> peripherals_of(hwloc_topology_t source);

} // namespace hwsplit::opal
