// Who belongs with whom, given every rank's claim.
#pragma once

#include "opal/grouping/claim.hpp"

#include <optional>
#include <span>

namespace hwsplit::opal {

// Why a split makes no groups at all, from the least grave to the most.
enum class dispute { none, different_subjects, different_operations, failure, mistake };

struct group_id {
    node_id node;
    std::uint64_t subject;
    place where;

    auto operator<=>(const group_id&) const = default;
};

// Working space for one rank.
using scratch = std::int64_t;

// Depends on the claims alone, so all ranks reach the same groups even if their topologies differ.
// Nothing here allocates or throws: other ranks are waiting.
class grouping {
public:
    explicit grouping(std::span<const claim> claims) noexcept;

    dispute objection() const { return objection_; }
    // The lowest rank that gives cause for the objection.
    std::size_t objector() const { return objector_; }
    // The lowest rank that takes part. Only if some rank does.
    std::size_t first_participant() const { return first_; }
    std::size_t participants() const { return participants_; }
    bool any_has(trait wanted) const { return (traits_ & wanted) != 0; }

    // Fallback: the resource that fits, if one does.
    std::optional<resource> level() const { return level_; }
    // Unguided: the step of the paths that the groups are made at; 0 stands for the machine.
    std::size_t depth() const { return depth_; }

    std::optional<group_id> group_of(std::size_t rank) const noexcept;

    // Whether no two ranks share a group. `room` has an entry for each claim.
    bool all_alone(std::span<scratch> room) const noexcept;

    // The group of `rank`, by key and then by rank, in `room`, which has an entry for each claim.
    std::span<int> members(std::size_t rank, std::span<scratch> room) const noexcept;

private:
    void object(dispute cause, std::size_t rank);
    void check_agreement();
    void choose_level();
    void choose_depth();
    node_id node_of(const claim& own) const;
    place place_of(const claim& own) const;

    std::span<const claim> claims_;
    dispute objection_ = dispute::none;
    std::size_t objector_ = 0;
    std::size_t first_ = 0;
    std::size_t participants_ = 0;
    unsigned traits_ = 0;
    bool boot_ids_count_ = true;
    std::optional<resource> level_;
    std::size_t depth_ = 0;
};

} // namespace hwsplit::opal
