#include "ompi/communicator/fallback.hpp"

#include "ompi/communicator/meeting.hpp"
#include "ompi/runtime/verbose.hpp"
#include "opal/grouping/explanation.hpp"

namespace hwsplit::ompi {
namespace {

void claim_list(request& own, const char* resources) {
    require_pointer(resources, "resources");
    const std::vector<opal::resource> types = opal::parse_resource_list(resources);
    // Everyone is in a machine, so what follows it is never reached.
    const auto seen = types[0] == opal::resource::machine ? opal::observation() : opal::observe();
    std::array<const opal::instance*, opal::node_resource_count> where{};
    for (std::size_t position = 0; position < types.size(); ++position)
        where[position] = seen.enclosing(types[position]);
    own.claim = opal::fallback_claim(own_node(), types, where);

    if (verbose())
        own.excuse = where[types.size() - 1] == nullptr
                         ? opal::why_outside(seen, types.back())
                         : "gets no group, since other ranks are in none of the resources; "
                           "end the list with Machine";
}

} // namespace

owned_comm split_with_fallback(MPI_Comm comm, const char* resources, int key,
                               const void* destination) {
    const assembly ranks(comm);
    const request own = prepare(fallback_split, key, [&](request& filling) {
        require_pointer(destination, "local");
        claim_list(filling, resources);
    });
    const meeting met(ranks, own);
    if (met.groups().objection() == opal::dispute::different_subjects)
        throw std::invalid_argument("rank 0 and rank " + std::to_string(met.groups().objector()) +
                                    " passed different lists of resources");
    owned_comm group = met.form_group();
    if (const auto level = met.groups().level(); level && group)
        check_handled(PMPI_Comm_set_name(group.get(), opal::uri_of(*level)));
    return group;
}

} // namespace hwsplit::ompi
