#include "ompi/communicator/across_groups.hpp"

#include "ompi/communicator/meeting.hpp"

namespace hwsplit::ompi {
namespace {

constexpr int no_leader = -1;

struct seat {
    // The rank in the parent of the group's rank 0.
    int leader = no_leader;
    int local_rank = 0;
};

seat seat_in(MPI_Comm comm, MPI_Comm local) {
    seat own;
    if (local == MPI_COMM_NULL)
        return own;
    int inter = 0;
    check(PMPI_Comm_test_inter(local, &inter));
    if (inter != 0)
        throw mpi_error(MPI_ERR_COMM, "local is an inter-communicator");
    owned_group all;
    owned_group members;
    const int first = 0;
    check(MPI_Comm_group(comm, all.out()));
    check(MPI_Comm_group(local, members.out()));
    check(PMPI_Group_translate_ranks(members.get(), 1, &first, all.get(), &own.leader));
    check(PMPI_Comm_rank(local, &own.local_rank));
    int size = 0;
    int local_size = 0;
    check(PMPI_Comm_size(comm, &size));
    check(PMPI_Comm_size(local, &local_size));
    if (own.leader == MPI_UNDEFINED || local_size > size)
        throw std::invalid_argument("local was not split from comm: it has ranks that comm lacks");
    return own;
}

// Ranks with the same rank in their group form a set, in the order of their leaders. Only the
// parent carries messages, so a group that some of its members leave out holds nobody up.
request claim_seat(const assembly& ranks, operation call, MPI_Comm local, const void* destination) {
    ranks.require_intra();
    seat own;
    request result = prepare(call, 0, [&](request& filling) {
        require_pointer(destination, "an output argument");
        own = seat_in(ranks.parent(), local);
        const bool joins = own.leader != no_leader && (call == join_peers || own.local_rank == 0);
        filling.claim = opal::set_claim(static_cast<std::uint64_t>(own.local_rank), joins);
    });
    result.claim.key = own.leader;
    return result;
}

void require_leaders_present(std::span<const opal::claim> claims) {
    for (std::size_t rank = 0; rank < claims.size(); ++rank) {
        const int leader = claims[rank].key;
        if (leader != no_leader && claims[static_cast<std::size_t>(leader)].key != leader)
            throw std::invalid_argument("rank " + std::to_string(rank) +
                                        " is in a group that rank " + std::to_string(leader) +
                                        " leads, but that rank passed another communicator");
    }
}

owned_comm join(operation call, MPI_Comm comm, MPI_Comm local, const void* destination) {
    const assembly ranks(comm);
    const request own = claim_seat(ranks, call, local, destination);
    const meeting met(ranks, own);
    require_leaders_present(met.claims());
    return met.form_group();
}

} // namespace

owned_comm leaders_of(MPI_Comm comm, MPI_Comm local, const void* destination) {
    return join(join_leaders, comm, local, destination);
}

owned_comm peers_of(MPI_Comm comm, MPI_Comm local, const void* destination) {
    return join(join_peers, comm, local, destination);
}

position index_of_group(MPI_Comm comm, MPI_Comm local, const void* destination) {
    const assembly ranks(comm);
    const request own = claim_seat(ranks, number_groups, local, destination);
    const meeting met(ranks, own);
    require_leaders_present(met.claims());
    position result;
    for (int rank = 0; rank < ranks.size(); ++rank) {
        if (rank == own.claim.key)
            result.index = result.count;
        if (met.claims()[static_cast<std::size_t>(rank)].key == rank)
            ++result.count;
    }
    return result;
}

} // namespace hwsplit::ompi
