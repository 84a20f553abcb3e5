#include "opal/device/pci.hpp"

#include <algorithm>

namespace hwsplit::opal {

std::vector<pci_device> pci_devices(hwloc_topology_t source) {
    std::vector<pci_device> devices;
    for (hwloc_obj_t object = hwloc_get_next_pcidev(source, nullptr); object != nullptr;
         object = hwloc_get_next_pcidev(source, object)) {
        hwloc_obj_t above = object;
        while (above->parent != nullptr &&
               (above->cpuset == nullptr || hwloc_bitmap_iszero(above->cpuset) != 0))
            above = above->parent;
        const auto& pci = object->attr->pcidev;
        devices.push_back({{pci.domain, pci.bus, pci.dev, pci.func},
                           pci.class_id,
                           pci.vendor_id,
                           pci.device_id,
                           cpu_set(above->cpuset)});
    }
    std::ranges::sort(devices, {}, &pci_device::address);
    return devices;
}

} // namespace hwsplit::opal
