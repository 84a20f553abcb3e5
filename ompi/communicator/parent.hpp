// The communicator that a collective call is made on.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

class parent_comm {
public:
    // Collective for an inter-communicator. Throws MPI_ERR_COMM for MPI_COMM_NULL.
    explicit parent_comm(MPI_Comm comm);

    MPI_Comm get() const { return comm_; }
    bool is_inter() const { return static_cast<bool>(merged_); }
    // An intra-communicator of the ranks of both sides, and this rank's place in it.
    MPI_Comm intra() const { return merged_ ? merged_.get() : comm_; }
    int rank() const { return rank_; }
    int size() const { return size_; }

    // Throws MPI_ERR_COMM for an inter-communicator, as it does on every rank.
    void require_intra() const;

    // Collective over `group`, a child of intra(). Makes an inter-communicator of its ranks from
    // each side, or null if they are all from one.
    owned_comm separate_sides(const owned_comm& group) const;

private:
    MPI_Comm comm_;
    owned_comm merged_;
    int rank_ = 0;
    int size_ = 0;
};

} // namespace hwsplit::ompi
