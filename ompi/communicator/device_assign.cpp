#include "ompi/communicator/device_assign.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "ompi/communicator/construct.hpp"
#include "ompi/runtime/verbose.hpp"
#include "opal/device/assignment.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::ompi {
namespace {

std::vector<opal::device> parse_devices(int count, const char* const* names) {
    if (count < 0)
        throw std::invalid_argument("the count of devices is negative");
    opal::require_device_count(static_cast<std::size_t>(count));
    if (count > 0)
        require_pointer(names, "devices");
    std::vector<opal::device> devices;
    for (const char* name : std::span(names, static_cast<std::size_t>(count))) {
        require_pointer(name, "an entry of devices");
        devices.push_back(opal::parse_device(name));
    }
    return devices;
}

// If the node's devices cannot be found, all are equally far, and each rank still gets one.
const opal::device_map* find_devices() try {
    return &opal::this_machines_devices();
} catch (const opal::unreadable&) {
    return nullptr;
}

// Only one rank of a node looks for the devices, which takes longer than finding the CPUs.
std::vector<opal::assigned_device> assign(std::span<opal::byte_reader> inputs) {
    std::vector<opal::rank_devices> ranks;
    std::optional<const opal::device_map*> localities;
    for (opal::byte_reader& input : inputs) {
        const auto binding = opal::cpu_set::from_mask(input.take_all<unsigned long>());
        const auto devices = input.take_all<opal::device>();
        if (!localities && !devices.empty())
            localities = find_devices();
        ranks.push_back(opal::measure_devices(devices, binding, localities.value_or(nullptr)));
    }
    return opal::assign_devices(ranks);
}

} // namespace

device_choice choose_device(MPI_Comm comm, int count, const char* const* names,
                            const void* destination) {
    const parent_comm parent(comm);
    parent.require_intra();
    std::vector<opal::device> devices;
    const collective_call call(parent, operation::device_assign, [&](call_input& input) {
        require_pointer(destination, "an output argument");
        devices = parse_devices(count, names);
        input.needs_binding = !devices.empty();
    });
    const owned_comm node = call.split();
    const auto write = [&](opal::byte_writer& output) {
        output.put_all(call.seen().binding.value_or(opal::cpu_set()).mask());
        output.put_all(devices);
    };
    const auto own = decide_on_each_node<opal::assigned_device>(comm, node.get(), write, assign);

    const bool served = own.position >= 0;
    device_choice choice{served ? own.position : MPI_UNDEFINED,
                         split_by_color(node.get(), served ? own.device : MPI_UNDEFINED, 0)};
    if (!served)
        explain(comm, [] { return "lists no device; check the job's *_VISIBLE_DEVICES"; });
    else if (!own.is_near)
        explain(comm, [&] {
            return "got the device " + opal::in_quotes(names[own.position]) +
                   ", but is not bound near it; hwsplit plan --gpus 1 gives a placement that is";
        });
    return choice;
}

} // namespace hwsplit::ompi
