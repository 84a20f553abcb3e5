// The ranks of a parent communicator, as they agree on a call and form its groups.
#pragma once

#include "ompi/communicator/request.hpp"
#include "ompi/communicator/roll.hpp"
#include "opal/grouping/grouping.hpp"

namespace hwsplit::ompi {

// Both sides of a parent, in one intra-communicator.
class assembly {
public:
    // Collective for an inter-communicator. Throws MPI_ERR_COMM for MPI_COMM_NULL.
    explicit assembly(MPI_Comm parent);

    MPI_Comm parent() const { return parent_; }
    bool is_inter() const { return static_cast<bool>(merged_); }
    MPI_Comm everyone() const { return merged_ ? merged_.get() : parent_; }
    // In everyone().
    int rank() const { return rank_; }
    int size() const { return size_; }

    // Throws MPI_ERR_COMM for an inter-communicator, as it does on every rank.
    void require_intra() const;

private:
    MPI_Comm parent_;
    owned_comm merged_;
    int rank_ = 0;
    int size_ = 0;
};

class meeting {
public:
    // Collective. Throws on every rank if any made a mistake or failed.
    meeting(const assembly& ranks, const request& own);

    const opal::grouping& groups() const { return groups_; }
    std::span<const opal::claim> claims() const { return roll_.claims(); }

    // The ranks of this rank's group, in order.
    std::span<int> members() const {
        return groups_.members(static_cast<std::size_t>(ranks_.rank()), roll_.room());
    }

    // Collective. This rank's group as a child of the parent, or else null.
    owned_comm form_group() const;

private:
    owned_comm create_group() const;
    owned_comm delegate() const;
    void apply_hints(MPI_Comm comm) const;

    const assembly& ranks_;
    const request& own_;
    roll roll_;
    opal::grouping groups_;
};

} // namespace hwsplit::ompi
