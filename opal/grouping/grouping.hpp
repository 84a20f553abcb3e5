// Who belongs with whom.
#pragma once

#include "opal/grouping/agreement.hpp"

namespace hwsplit::opal {

// For a group that may reach across nodes. No name's digest is zero.
inline constexpr node_id any_node{};

// Equal exactly for the ranks of one group.
struct group_id {
    node_id node = any_node;
    std::uint64_t set = 0;
    std::uint64_t instance = 0;

    bool operator==(const group_id&) const = default;
};

// Depends on the records alone, so all ranks reach the same groups even if their topologies differ.
// Nothing here allocates or throws, since other ranks are waiting.
class grouping {
public:
    // `list` is that of `first_fitting`. The agreement must outlive this, and have no conflict.
    explicit grouping(const agreement& agreed, std::span<const resource> list = {}) noexcept;

    // The resource that a guided or a first-fitting split is by, if any.
    std::optional<resource> level() const { return level_; }

    // Not for a level in the network, whose instances only each rank itself knows.
    std::optional<group_id> group_of(int rank, const split_record& record) const noexcept;

    // The group of `rank`, by key and then by rank, in `room`, which has an entry for each record.
    std::span<int> members(int rank, std::span<const split_record> records,
                           std::span<int> room) const noexcept;

private:
    std::optional<group_id> instance_group(const split_record& record, resource type) const;
    std::optional<group_id> set_group(const split_record& record) const;
    std::optional<group_id> unguided_group(int rank, const split_record& record) const;

    const agreement& agreed_;
    std::optional<resource> level_;
};

// The group of a rank in a split by a network resource.
std::optional<group_id> network_group(const location& where, resource type) noexcept;

} // namespace hwsplit::opal
