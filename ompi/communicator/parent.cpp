#include "ompi/communicator/parent.hpp"

#include "ompi/communicator/construct.hpp"
#include "ompi/runtime/error.hpp"

namespace hwsplit::ompi {

parent_comm::parent_comm(MPI_Comm comm) : comm_(comm) {
    if (comm == MPI_COMM_NULL)
        throw mpi_error(MPI_ERR_COMM, "the communicator is MPI_COMM_NULL");
    int inter = 0;
    check_handled(PMPI_Comm_test_inter(comm, &inter));
    if (inter != 0) {
        check_handled(MPI_Intercomm_merge(comm, 0, merged_.out()));
        inherit_handler(comm, merged_);
    }
    check_handled(PMPI_Comm_rank(intra(), &rank_));
    check_handled(PMPI_Comm_size(intra(), &size_));
}

void parent_comm::require_intra() const {
    if (is_inter())
        throw mpi_error(MPI_ERR_COMM, "an inter-communicator is not allowed here; merge it first");
}

// Splitting the inter-communicator itself hangs on MPICH when some rank is left out.
owned_comm parent_comm::separate_sides(const owned_comm& group) const {
    owned_group members;
    owned_group remote_side;
    owned_group remote_members;
    check_handled(MPI_Comm_group(group.get(), members.out()));
    check_handled(MPI_Comm_remote_group(comm_, remote_side.out()));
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
    const owned_comm side = split_by_color(group.get(), remote_leader == 0 ? 1 : 0, 0);
    owned_comm bridged;
    check_handled(
        MPI_Intercomm_create(side.get(), 0, group.get(), remote_leader, 0, bridged.out()));
    inherit_handler(comm_, bridged);
    return bridged;
}

} // namespace hwsplit::ompi
