#include "ompi/communicator/roll.hpp"

#include "ompi/base/base.hpp"
#include "ompi/communicator/collect.hpp"
#include "ompi/runtime/error.hpp"

#include <cstring>
#include <new>

namespace hwsplit::ompi {
namespace {

static_assert(sizeof(opal::claim) + sizeof(opal::scratch) <= 64, "the limit in docs/limits.md");

// MPI_Iallgather would send to every rank, so a reduction stands in for it. Each of its steps
// carries every claim, which pays only while they fit a short message. Two ranks swap theirs
// faster in a blocking gather.
bool gathers_by_reduction(std::size_t ranks) {
    constexpr std::size_t most_ranks = 1024;
    return base::first_blocking_collective_is_slow() && ranks > 2 && ranks <= most_ranks;
}

void gather(const opal::claim& own, int rank, std::span<opal::claim> all, MPI_Comm comm) {
    if (gathers_by_reduction(all.size())) {
        std::memset(all.data(), 0, all.size_bytes());
        all[static_cast<std::size_t>(rank)] = own;
        reduce(all.data(), all.size_bytes(), MPI_BYTE, MPI_BOR, comm);
    } else {
        check_handled(
            PMPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, comm));
    }
}

} // namespace

roll::roll(MPI_Comm comm, int rank, int size, const opal::claim& own) {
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
    gather(own, rank, claims_, comm);
}

bool roll::needs_every_claim(MPI_Comm comm, std::size_t size, const opal::claim& own) {
    heap_claims_.reset(new (std::nothrow) opal::claim[size]);
    heap_room_.reset(new (std::nothrow) opal::scratch[size]);
    const bool only_forwards =
        own.how == opal::rule::delegated && own.subject == 0 && (own.traits & opal::hinted) == 0;

    // The greatest complement is the complement of the least.
    std::array<int, 4> votes{heap_claims_ && heap_room_ ? 0 : 1, only_forwards ? 0 : 1,
                             own.operation, ~own.operation};
    reduce(votes.data(), votes.size(), MPI_INT, MPI_MAX, comm);
    const auto [some_lack_room, some_do_more, greatest, least_complement] = votes;
    if (some_do_more == 0 && greatest == ~least_complement)
        return false;
    if (some_lack_room != 0)
        throw mpi_error(MPI_ERR_NO_MEM, "a rank ran out of memory");
    return true;
}

} // namespace hwsplit::ompi
