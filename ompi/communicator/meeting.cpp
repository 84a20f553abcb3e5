#include "ompi/communicator/meeting.hpp"

#include "ompi/base/base.hpp"
#include "ompi/runtime/verbose.hpp"

namespace hwsplit::ompi {
namespace {

// MPICH's MPI_Comm_create gives the default handler.
void inherit_handler(MPI_Comm parent, const owned_comm& child) {
    if (!child)
        return;
    owned_errhandler handler;
    check_handled(PMPI_Comm_get_errhandler(parent, handler.out()));
    check_handled(PMPI_Comm_set_errhandler(child.get(), handler.get()));
}

// Parts a group that has ranks from both sides of `parent` into an inter-communicator. Splitting
// the parent itself hangs on MPICH when some rank is left out.
owned_comm part_sides(MPI_Comm parent, const owned_comm& joined) {
    owned_group members;
    owned_group remote_side;
    owned_group remote_members;
    check_handled(MPI_Comm_group(joined.get(), members.out()));
    check_handled(MPI_Comm_remote_group(parent, remote_side.out()));
    check(MPI_Group_intersection(members.get(), remote_side.get(), remote_members.out()));
    int remote_count = 0;
    check(PMPI_Group_size(remote_members.get(), &remote_count));
    if (remote_count == 0)
        return {};

    // Each side is led by its first member.
    const int first = 0;
    int remote_leader = 0;
    check(
        PMPI_Group_translate_ranks(remote_members.get(), 1, &first, members.get(), &remote_leader));
    owned_comm side;
    owned_comm bridged;
    check_handled(MPI_Comm_split(joined.get(), remote_leader == 0 ? 1 : 0, 0, side.out()));
    check_handled(
        MPI_Intercomm_create(side.get(), 0, joined.get(), remote_leader, 0, bridged.out()));
    inherit_handler(parent, bridged);
    return bridged;
}

} // namespace

assembly::assembly(MPI_Comm parent) : parent_(parent) {
    if (parent == MPI_COMM_NULL)
        throw mpi_error(MPI_ERR_COMM, "the communicator is MPI_COMM_NULL");
    int inter = 0;
    check_handled(PMPI_Comm_test_inter(parent, &inter));
    if (inter != 0) {
        check_handled(MPI_Intercomm_merge(parent, 0, merged_.out()));
        inherit_handler(parent, merged_);
    }
    check_handled(PMPI_Comm_rank(everyone(), &rank_));
    check_handled(PMPI_Comm_size(everyone(), &size_));
}

void assembly::require_intra() const {
    if (is_inter())
        throw mpi_error(MPI_ERR_COMM, "an inter-communicator is not allowed here; merge it first");
}

meeting::meeting(const assembly& ranks, const request& own)
    : ranks_(ranks), own_(own), roll_(ranks.everyone(), ranks.rank(), ranks.size(), own.claim),
      groups_(roll_.claims()) {
    if (own.fault)
        std::rethrow_exception(own.fault);
    const auto objector = [&] { return "rank " + std::to_string(groups_.objector()); };
    const auto code = [&] { return static_cast<int>(claims()[groups_.objector()].subject); };
    switch (groups_.objection()) {
    case opal::dispute::mistake:
        throw mpi_error(code(), objector() + " passed a bad argument");
    case opal::dispute::failure:
        throw mpi_error(code(), objector() + " could not take part");
    case opal::dispute::different_operations:
        throw std::invalid_argument("rank " + std::to_string(groups_.first_participant()) +
                                    " and " + objector() +
                                    " passed different split types, or made different calls");
    default:
        break;
    }
}

owned_comm meeting::form_group() const {
    if (groups_.objection() != opal::dispute::none || groups_.participants() == 0)
        return {};
    const bool delegated = claims()[groups_.first_participant()].how == opal::rule::delegated;
    owned_comm group = delegated ? delegate() : create_group();
    const char* excuse = own_.excuse.c_str();
    if (group && ranks_.is_inter()) {
        group = part_sides(ranks_.parent(), group);
        excuse = "is in a group that has no rank from the other side of the inter-communicator";
    }
    if (group)
        apply_hints(group.get());
    else if (int rank = 0; *excuse != '\0' && PMPI_Comm_rank(ranks_.parent(), &rank) == MPI_SUCCESS)
        explain(rank, excuse);
    return group;
}

// Not MPI_Comm_create_group, whose messages can match the program's wildcard receives, nor
// MPI_Comm_dup, which runs its copy callbacks.
owned_comm meeting::create_group() const {
    owned_comm group;
    if (!groups_.any_has(opal::needs_company) && groups_.all_alone(roll_.room())) {
        if (!members().empty())
            check(MPI_Comm_split(MPI_COMM_SELF, 0, 0, group.out()));
    } else {
        const auto chosen_ranks = members();
        owned_group all;
        owned_group chosen;
        check_handled(MPI_Comm_group(ranks_.everyone(), all.out()));
        check(MPI_Group_incl(all.get(), static_cast<int>(chosen_ranks.size()), chosen_ranks.data(),
                             chosen.out()));
        check_handled(MPI_Comm_create(ranks_.everyone(), chosen.get(), group.out()));
    }
    inherit_handler(ranks_.parent(), group);
    return group;
}

// The base never sees the ranks that passed MPI_UNDEFINED: beside them, Open MPI 5 can hang.
owned_comm meeting::delegate() const {
    owned_comm participants;
    if (groups_.participants() < claims().size()) {
        participants = create_group();
        if (!participants)
            return {};
    }
    owned_comm group;
    check_handled(base::own_split_type()(participants ? participants.get() : ranks_.everyone(),
                                         own_.base_type, own_.claim.key, own_.base_info,
                                         group.out()));
    inherit_handler(ranks_.parent(), group);
    return group;
}

// Setting hints is collective, so if one rank has some, the others set none.
void meeting::apply_hints(MPI_Comm comm) const {
    if (!groups_.any_has(opal::hinted))
        return;
    owned_info none;
    if (!own_.hints)
        check(PMPI_Info_create(none.out()));
    check_handled(PMPI_Comm_set_info(comm, own_.hints ? own_.hints.get() : none.get()));
}

} // namespace hwsplit::ompi
