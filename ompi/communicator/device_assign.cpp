#include "ompi/communicator/device_assign.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/meeting.hpp"
#include "ompi/runtime/verbose.hpp"
#include "opal/binding/binding.hpp"
#include "opal/device/assignment.hpp"
#include "opal/text/text.hpp"

#include <cstring>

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

// A rank that cannot tell where it or its devices are is equally far from all, and still gets one.
opal::rank_devices measure(std::span<const opal::device> devices) {
    const opal::observation seen = devices.empty() ? opal::observation() : opal::observe();
    if (!seen.binding)
        return opal::measure_devices(devices, {}, nullptr);
    try {
        return opal::measure_devices(devices, *seen.binding, &opal::this_machines_devices());
    } catch (const opal::unreadable&) {
        return opal::measure_devices(devices, *seen.binding, nullptr);
    }
}

std::vector<std::byte> packed(const opal::rank_devices& own) {
    const auto cpu = std::as_bytes(std::span(&own.lowest_cpu, 1));
    const auto visible = std::as_bytes(std::span(own.visible));
    std::vector<std::byte> bytes(cpu.size() + visible.size());
    std::copy(visible.begin(), visible.end(), std::copy(cpu.begin(), cpu.end(), bytes.begin()));
    return bytes;
}

opal::rank_devices unpacked(std::span<const std::byte> bytes) {
    opal::rank_devices one;
    std::memcpy(&one.lowest_cpu, bytes.data(), sizeof one.lowest_cpu);
    const auto rest = bytes.subspan(sizeof one.lowest_cpu);
    one.visible.resize(rest.size() / sizeof(opal::visible_device));
    std::copy(rest.begin(), rest.end(), std::as_writable_bytes(std::span(one.visible)).begin());
    return one;
}

void explain_distance(int rank, const char* name, int distance) {
    if (distance == 0 || !verbose())
        return;
    const std::string words = "got the device " + opal::in_quotes(name) +
                              ", but is not bound within its local CPUs; hwsplit plan "
                              "--gpus 1 gives the launcher's options that would";
    explain(rank, words.c_str());
}

} // namespace

device_choice choose_device(MPI_Comm comm, int count, const char* const* names,
                            const void* destination) {
    const assembly ranks(comm);
    ranks.require_intra();
    opal::rank_devices measured;
    std::vector<std::byte> application;
    const request own = prepare(assign_device, 0, [&](request& filling) {
        require_pointer(destination, "an output argument");
        measured = measure(parse_devices(count, names));
        application = packed(measured);
        filling.claim = opal::guided_claim(own_node(), opal::resource::machine, nullptr);
    });
    const owned_comm node = meeting(ranks, own).form_group();

    const collection applications(node.get(), application);
    std::vector<opal::assigned_device> assigned;
    together(node.get(), [&] {
        std::vector<opal::rank_devices> all;
        for (std::size_t rank = 0; rank < applications.size(); ++rank)
            all.push_back(unpacked(applications.from(rank)));
        assigned = opal::assign_devices(all);
    });
    opal::assigned_device allotted;
    check_handled(PMPI_Scatter(assigned.data(), sizeof allotted, MPI_BYTE, &allotted,
                               sizeof allotted, MPI_BYTE, 0, node.get()));

    device_choice choice;
    const bool served = allotted.position >= 0;
    check_handled(MPI_Comm_split(node.get(), served ? allotted.device : MPI_UNDEFINED, 0,
                                 choice.sharers.out()));
    if (served) {
        choice.position = allotted.position;
        explain_distance(ranks.rank(), names[choice.position],
                         measured.visible[static_cast<std::size_t>(choice.position)].distance);
    } else {
        explain(ranks.rank(), "lists no device; check the job's *_VISIBLE_DEVICES");
    }
    return choice;
}

} // namespace hwsplit::ompi
