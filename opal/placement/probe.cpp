#include "opal/placement/probe.hpp"

#include "opal/binding/binding.hpp"
#include "opal/device/pci.hpp"
#include "opal/text/format.hpp"
#include "opal/topology/discovery.hpp"

#include <unistd.h>

#include <algorithm>

namespace hwsplit::opal {
namespace {

bool is_gpu(const pci_device& pci) {
    constexpr unsigned nvidia = 0x10de;
    constexpr unsigned amd = 0x1002;
    constexpr unsigned intel = 0x8086;
    // ATI's Rage XL, Radeon 7000 and ES1000 served as management chips, under AMD's number.
    constexpr std::array management_chips{0x4752, 0x5159, 0x515e, 0x5969};
    const bool display_or_accelerator = pci.class_id >> 8 == 0x03 || pci.class_id >> 8 == 0x12;
    if (pci.vendor_id == amd && std::ranges::count(management_chips, pci.device_id) != 0)
        return false;
    return display_or_accelerator &&
           (pci.vendor_id == nvidia || pci.vendor_id == amd || pci.vendor_id == intel);
}

bool is_network_card(const pci_device& pci) {
    constexpr unsigned infiniband = 0x0c06;
    return pci.class_id >> 8 == 0x02 || pci.class_id == infiniband;
}

bool bears_on_placement(std::string_view name) {
    return name == "OMP_NUM_THREADS" || name == "OMP_PLACES" || name == "OMP_PROC_BIND" ||
           name == "ZE_AFFINITY_MASK" || name.ends_with("_VISIBLE_DEVICES");
}

} // namespace

placement probe_rank(const std::string& node_name) {
    placement own;
    own.started_by = &this_launcher();
    own.nodes.push_back({node_name});

    const observation seen = observe();
    rank_context context{{}, seen.problem};
    for (char** variable = environ; *variable != nullptr; ++variable) {
        const std::string_view setting = *variable;
        const std::size_t equals = setting.find('=');
        if (bears_on_placement(setting.substr(0, equals)))
            context.variables.emplace(setting.substr(0, equals), setting.substr(equals + 1));
    }
    placed_rank rank{0, unknown, unknown, own.add(context)};
    if (seen.binding) {
        rank.binding = own.add(*seen.binding);
        rank.allowed = own.add(this_machine().allowed());
    }
    own.ranks.push_back(rank);
    return own;
}

void probe_hardware(placement& own) try {
    const hwloc_view view = hwloc_view::discover(contents::cpus_and_pci);
    own.machines.push_back({this_machine().layout, peripherals_of(view.get())});
    own.nodes[0].hardware = 0;
    own.nodes[0].memory = hwloc_get_root_obj(view.get())->total_memory;
} catch (const unreadable& failure) {
    rank_context context = own.contexts[own.ranks[0].context];
    context.problem = failure.what();
    own.ranks[0].context = own.add(context);
}

std::vector<peripheral> peripherals_of(hwloc_topology_t source) {
    std::vector<peripheral> devices;
    for (const pci_device& pci : pci_devices(source))
        if (const auto [domain, bus, slot, function] = pci.address;
            is_gpu(pci) || is_network_card(pci))
            devices.push_back(
                {is_gpu(pci), fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function),
                 fmt::format("{:04x}:{:04x}", pci.vendor_id, pci.device_id), pci.local_cpus});
    return devices;
}

} // namespace hwsplit::opal
