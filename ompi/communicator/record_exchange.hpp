// The first step of every collective call: all ranks learn what their records amount to.
#pragma once

#include "opal/grouping/agreement.hpp"

#include <mpi.h>

namespace hwsplit::ompi {

// A small parent gathers the records. That costs about what a reduction does, and lets
// MPI_Comm_create stand in for MPI_Comm_split, which would gather again. A large one reduces them.
class record_exchange {
public:
    // Local, and cannot fail.
    record_exchange(MPI_Comm comm, int rank, int size) noexcept;
    record_exchange(const record_exchange&) = delete;
    record_exchange& operator=(const record_exchange&) = delete;
    ~record_exchange();

    // Collective.
    opal::agreement run(const opal::split_record& own);

    // Every rank's, and room for as many ranks. Both are empty for a large parent.
    std::span<const opal::split_record> records() const;
    std::span<int> room() const;

private:
    struct buffer;
    static buffer reserve_;

    MPI_Comm comm_;
    int rank_;
    std::size_t gathered_;
    buffer* buffer_ = nullptr;
};

} // namespace hwsplit::ompi
