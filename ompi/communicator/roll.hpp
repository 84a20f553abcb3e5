// The first collective step of every call: each rank learns every rank's claim.
#pragma once

#include "opal/grouping/grouping.hpp"

#include <mpi.h>

#include <memory>

namespace hwsplit::ompi {

// A gather costs about what a reduction does, and lets MPI_Comm_create stand in for MPI_Comm_split,
// which would gather again.
class roll {
public:
    // Up to here the claims fit on the stack, so that no rank can fail to take part. Past it, the
    // ranks first agree that they all have room.
    static constexpr std::size_t stack_ranks = 128;

    roll(MPI_Comm comm, int rank, int size, const opal::claim& own);
    roll(const roll&) = delete;
    roll& operator=(const roll&) = delete;
    ~roll() = default;

    // If a large communicator's ranks all pass one of the base's types, a single claim stands for
    // them all, so that the base's split scales as it does alone.
    std::span<const opal::claim> claims() const { return claims_; }

    // Scratch space, with an entry for each claim.
    std::span<opal::scratch> room() const { return room_; }

private:
    bool needs_every_claim(MPI_Comm comm, std::size_t size, const opal::claim& own);

    std::array<opal::claim, stack_ranks> stack_claims_;
    std::array<opal::scratch, stack_ranks> stack_room_;
    std::unique_ptr<opal::claim[]> heap_claims_;
    std::unique_ptr<opal::scratch[]> heap_room_;
    std::span<opal::claim> claims_;
    std::span<opal::scratch> room_;
};

} // namespace hwsplit::ompi
