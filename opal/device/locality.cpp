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

locality::locality(const topology& layout, cpu_set local) : local_(std::move(local)) {
    for (const instance& package : layout.instances(resource::package))
        if (package.cpus.intersects(local_))
            package_ |= package.cpus;
}

distance locality::from(const cpu_set& binding) const {
    if (binding.empty())
        return distance::far;
    if (local_.contains(binding))
        return distance::local;
    return package_.contains(binding) ? distance::same_package : distance::far;
}

device_map::device_map(hwloc_topology_t source) {
    const topology layout = topology_of(source);
    for (hwloc_obj_t object = hwloc_get_next_pcidev(source, nullptr); object != nullptr;
         object = hwloc_get_next_pcidev(source, object)) {
        const auto& pci = object->attr->pcidev;
        localities_.try_emplace({pci.domain, pci.bus, pci.dev, pci.func}, layout,
                                local_cpus(object));
    }
}

distance device_map::between(const cpu_set& binding, pci_address address) const {
    auto found = localities_.find(address);
    if (found == localities_.end()) {
        address.function = 0;
        found = localities_.find(address);
    }
    return found != localities_.end() ? found->second.from(binding) : distance::far;
}

const device_map& this_machines_devices() {
    static once<device_map> known;
    return known.get([] { return device_map(hwloc_view::discover(detail::cpus_and_pci).get()); });
}

} // namespace hwsplit::opal
