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
opal::applicant measure(std::span<const opal::device> devices) {
    static const opal::device_map no_localities;
    const opal::observation seen = devices.empty() ? opal::observation() : opal::observe();
    if (!seen.binding)
        return opal::apply_for(devices, {}, no_localities);
    try {
        return opal::apply_for(devices, *seen.binding, opal::this_machines_devices());
    } catch (const opal::unreadable&) {
        return opal::apply_for(devices, *seen.binding, no_localities);
    }
}

std::vector<std::byte> packed(const opal::applicant& own) {
    const auto cpu = std::as_bytes(std::span(&own.lowest_cpu, 1));
    const auto candidates = std::as_bytes(std::span(own.candidates));
    std::vector<std::byte> bytes(cpu.size() + candidates.size());
    std::copy(candidates.begin(), candidates.end(),
              std::copy(cpu.begin(), cpu.end(), bytes.begin()));
    return bytes;
}

opal::applicant unpacked(std::span<const std::byte> bytes) {
    opal::applicant one;
    std::memcpy(&one.lowest_cpu, bytes.data(), sizeof one.lowest_cpu);
    const auto rest = bytes.subspan(sizeof one.lowest_cpu);
    one.candidates.resize(rest.size() / sizeof(opal::candidate));
    std::copy(rest.begin(), rest.end(), std::as_writable_bytes(std::span(one.candidates)).begin());
    return one;
}

void explain_distance(int rank, const char* name, opal::distance away) {
    if (away == opal::distance::local || !verbose())
        return;
    const std::string words =
        "got the device " + opal::in_quotes(name) + ", but is not bound within its " +
        (away == opal::distance::far ? "package" : "local CPUs") +
        "; bind as many ranks to each NUMA node as it has devices, as with --map-by numa";
    explain(rank, words.c_str());
}

} // namespace

device_choice choose_device(MPI_Comm comm, int count, const char* const* names,
                            const void* destination) {
    const assembly ranks(comm);
    ranks.require_intra();
    opal::applicant applicant;
    std::vector<std::byte> application;
    const request own = prepare(assign_device, 0, [&](request& filling) {
        require_pointer(destination, "an output argument");
        applicant = measure(parse_devices(count, names));
        application = packed(applicant);
        filling.claim = opal::guided_claim(own_node(), opal::resource::machine, nullptr);
    });
    const owned_comm node = meeting(ranks, own).form_group();

    const collection applications(node.get(), application);
    std::vector<opal::allotment> allotments;
    together(node.get(), [&] {
        std::vector<opal::applicant> applicants;
        for (std::size_t rank = 0; rank < applications.size(); ++rank)
            applicants.push_back(unpacked(applications.from(rank)));
        allotments = opal::assign_devices(applicants);
    });
    opal::allotment allotted;
    check_handled(PMPI_Scatter(allotments.data(), sizeof allotted, MPI_BYTE, &allotted,
                               sizeof allotted, MPI_BYTE, 0, node.get()));

    device_choice choice;
    const bool served = allotted.position >= 0;
    check_handled(MPI_Comm_split(node.get(), served ? allotted.device : MPI_UNDEFINED, 0,
                                 choice.sharers.out()));
    if (served) {
        choice.position = allotted.position;
        explain_distance(ranks.rank(), names[choice.position],
                         applicant.candidates[static_cast<std::size_t>(choice.position)].away);
    } else {
        explain(ranks.rank(), "lists no device; check the job's *_VISIBLE_DEVICES");
    }
    return choice;
}

} // namespace hwsplit::ompi
