#include "opal/device/locality.hpp"

#include "opal/system/once.hpp"

namespace hwsplit::opal {

cpu_set local_cpus(hwloc_obj_t pci_device) {
    hwloc_obj_t above = pci_device;
    while (above->parent != nullptr &&
           (above->cpuset == nullptr || hwloc_bitmap_iszero(above->cpuset) != 0))
        above = above->parent;
    return cpu_set(above->cpuset);
}

device_map::device_map(hwloc_topology_t source) {
    for (hwloc_obj_t object = hwloc_get_next_pcidev(source, nullptr); object != nullptr;
         object = hwloc_get_next_pcidev(source, object)) {
        locality near{local_cpus(object), {}};
        hwloc_obj_t package = nullptr;
        while ((package = hwloc_get_next_obj_covering_cpuset_by_type(
                    source, near.local.bits(), HWLOC_OBJ_PACKAGE, package)) != nullptr)
            near.package |= cpu_set(package->cpuset);
        const auto& pci = object->attr->pcidev;
        localities_.emplace(pci_address{pci.domain, pci.bus, pci.dev, pci.func}, std::move(near));
    }
}

distance device_map::between(const cpu_set& binding, pci_address address) const {
    auto found = localities_.find(address);
    if (found == localities_.end()) {
        address.function = 0;
        found = localities_.find(address);
    }
    if (found == localities_.end() || binding.empty())
        return distance::far;
    if (found->second.local.contains(binding))
        return distance::local;
    return found->second.package.contains(binding) ? distance::same_package : distance::far;
}

const device_map& this_machines_devices() {
    static once<device_map> known;
    return known.get([] { return device_map(hwloc_view::discover(detail::cpus_and_pci).get()); });
}

} // namespace hwsplit::opal
