#include "opal/device/locality.hpp"

#include "opal/device/pci.hpp"
#include "opal/system/ample_stack.hpp"
#include "opal/system/once.hpp"

namespace hwsplit::opal {

const instance& smallest_common_instance(const topology& layout, const cpu_set& binding,
                                         const cpu_set& local_cpus) {
    const instance* smallest = layout.instances(resource::machine).data();
    for (const resource type : node_resources) {
        const instance* around = layout.enclosing(type, local_cpus);
        if (type != resource::cpu_kind && around != nullptr && !binding.empty() &&
            around->cpus.contains(binding) && around->cpus.size() < smallest->cpus.size())
            smallest = around;
    }
    return *smallest;
}

int distance_between(const topology& layout, const cpu_set& binding, const cpu_set& local_cpus) {
    if (!binding.empty() && local_cpus.contains(binding))
        return 0;
    return smallest_common_instance(layout, binding, local_cpus).cpus.size();
}

device_map::device_map(hwloc_topology_t source) : layout_(topology_of(source)) {
    for (pci_device& each : pci_devices(source))
        local_cpus_.try_emplace(each.address, std::move(each.local_cpus));
}

const cpu_set& device_map::local_cpus(pci_address address) const {
    auto found = local_cpus_.find(address);
    if (found == local_cpus_.end()) {
        address.function = 0;
        found = local_cpus_.find(address);
    }
    return found != local_cpus_.end() ? found->second : no_cpus_;
}

const device_map& this_machines_devices() {
    static once<device_map> known;
    return known.get([] {
        return with_ample_stack(
            [] { return device_map(hwloc_view::discover(contents::cpus_and_pci).get()); });
    });
}

} // namespace hwsplit::opal
