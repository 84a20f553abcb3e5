#include "ompi/communicator/descend.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "ompi/communicator/construct.hpp"
#include "opal/grouping/network_census.hpp"

namespace hwsplit::ompi {
namespace {

std::optional<opal::resource> parting_network_level(MPI_Comm comm, const collective_call& call) {
    if (!call.agreed().any_knows_network())
        return std::nullopt;
    opal::network_census census(call.where());
    reduce(&census, sizeof census, MPI_BYTE, MPI_BOR, comm);
    return census.widest_parting();
}

owned_comm named(owned_comm group, const char* name) {
    check_handled(PMPI_Comm_set_name(group.get(), name));
    return group;
}

} // namespace

owned_comm descend(MPI_Comm comm, int key, const void* destination) {
    const parent_comm parent(comm);
    parent.require_intra();
    const collective_call call(parent, operation::comm_descend, [&](call_input& input) {
        require_pointer(destination, "local");
        input.rule = opal::split_rule::unguided;
        input.flags = opal::keeps_everyone;
        input.key = key;
        input.needs_binding = input.needs_network = true;
    });

    if (const auto level = parting_network_level(comm, call)) {
        // For a rank that does not know this level, the next one down is its node.
        const auto group = opal::network_group(call.where(), *level);
        const opal::group_id node{call.agreed().node_of(call.where().node())};
        return named(split_by_id(comm, group.value_or(node), key),
                     opal::uri_of(group ? *level : opal::resource::machine));
    }
    const std::size_t depth = call.agreed().parting_depth();
    const bool has_level = depth == 0 || depth < call.where().path_in_node().size();
    return named(call.split(),
                 has_level ? opal::uri_of(call.where().name_at(depth)) : "mpi://SELF");
}

} // namespace hwsplit::ompi
