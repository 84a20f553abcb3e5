#include "opal/device/pci.hpp"

#include <algorithm>
#include <cstdio>

namespace hwsplit::opal {
namespace {

bool is_network_card(const pci_device& pci) {
    constexpr unsigned infiniband = 0x0c06;
    return pci.class_id >> 8 == 0x02 || pci.class_id == infiniband;
}

} // namespace

bool is_gpu(const pci_device& pci) {
    constexpr unsigned nvidia = 0x10de;
    constexpr unsigned amd = 0x1002;
    constexpr unsigned intel = 0x8086;
    // ATI's Rage XL, Radeon 7000 and ES1000 served as management chips, under AMD's number.
    constexpr std::array management_chips{0x4752, 0x5159, 0x515e, 0x5969};
    const bool display_or_accelerator = pci.class_id >> 8 == 0x03 || pci.class_id >> 8 == 0x12;
    if (pci.vendor_id == amd && std::ranges::contains(management_chips, pci.device_id))
        return false;
    return display_or_accelerator &&
           (pci.vendor_id == nvidia || pci.vendor_id == amd || pci.vendor_id == intel);
}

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

std::vector<peripheral> peripherals_of(hwloc_topology_t source) {
    std::vector<peripheral> devices;
    for (const pci_device& pci : pci_devices(source)) {
        if (!is_gpu(pci) && !is_network_card(pci))
            continue;
        std::array<char, 24> address{};
        std::array<char, 16> model{};
        std::snprintf(address.data(), address.size(), "%04x:%02x:%02x.%x", pci.address.domain,
                      pci.address.bus, pci.address.slot, pci.address.function);
        std::snprintf(model.data(), model.size(), "%04x:%04x", pci.vendor_id, pci.device_id);
        devices.push_back({is_gpu(pci), address.data(), model.data(), pci.local_cpus});
    }
    return devices;
}

} // namespace hwsplit::opal
