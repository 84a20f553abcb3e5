#include "ompi/communicator/roll.hpp"

#include "ompi/runtime/error.hpp"

#include <new>

namespace hwsplit::ompi {

static_assert(sizeof(opal::claim) + sizeof(opal::scratch) <= 64, "the limit in docs/limits.md");

roll::roll(MPI_Comm comm, int size, const opal::claim& own) {
    const auto ranks = static_cast<std::size_t>(size);
    if (ranks <= stack_ranks) {
        claims_ = std::span(stack_claims_).first(ranks);
        room_ = std::span(stack_room_).first(ranks);
    } else if (needs_every_claim(comm, ranks, own)) {
        claims_ = {heap_claims_.get(), ranks};
        room_ = {heap_room_.get(), ranks};
    } else {
        claims_ = std::span(stack_claims_).first(1);
        claims_[0] = own;
        return;
    }
    check_handled(
        PMPI_Allgather(&own, sizeof own, MPI_BYTE, claims_.data(), sizeof own, MPI_BYTE, comm));
}

bool roll::needs_every_claim(MPI_Comm comm, std::size_t size, const opal::claim& own) {
    heap_claims_.reset(new (std::nothrow) opal::claim[size]);
    heap_room_.reset(new (std::nothrow) opal::scratch[size]);
    const bool only_forwards =
        own.how == opal::rule::delegated && own.subject == 0 && (own.traits & opal::hinted) == 0;

    // The greatest complement is the complement of the least.
    std::array<int, 4> votes{heap_claims_ && heap_room_ ? 0 : 1, only_forwards ? 0 : 1,
                             own.operation, ~own.operation};
    check_handled(PMPI_Allreduce(MPI_IN_PLACE, votes.data(), votes.size(), MPI_INT, MPI_MAX, comm));
    const auto [some_lack_room, some_do_more, greatest, least_complement] = votes;
    if (some_do_more == 0 && greatest == ~least_complement)
        return false;
    if (some_lack_room != 0)
        throw mpi_error(MPI_ERR_NO_MEM, "a rank ran out of memory");
    return true;
}

} // namespace hwsplit::ompi
