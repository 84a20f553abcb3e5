// What the records of some ranks amount to, in a fixed size. Nothing here allocates or throws,
// since other ranks are waiting.
#pragma once

#include "opal/grouping/split_record.hpp"

#include <limits>
#include <span>

namespace hwsplit::opal {

// Why a call makes no groups at all, from the least grave to the most.
enum class conflict {
    none,
    different_arguments,
    different_operations,
    failure,
    bad_argument,
    different_releases
};

// Merging is associative and commutative, so a reduction gives what a gather of the records would.
class agreement {
public:
    struct ranked_record {
        static constexpr int nobody = std::numeric_limits<int>::max();
        int rank = nobody;
        split_record record{};
    };

    agreement() = default;
    // Of consecutive ranks, from `first_rank`.
    explicit agreement(std::span<const split_record> records, int first_rank = 0) noexcept;
    void merge(const agreement& other) noexcept;

    conflict gravest_conflict() const;
    // The lowest rank that gives cause for it.
    const ranked_record& cause() const;

    int participants() const { return participants_; }
    // The lowest rank that takes part. Only if some rank does.
    const ranked_record& first() const { return first_; }

    bool any_has(record_flag flag) const { return (flags_ & flag) != 0; }
    bool any_knows_network() const { return known_network_ != 0; }
    // Not for `unguided`.
    bool all_are_in(resource type) const { return in_all_.is_in(type); }

    // One rank without a boot id leaves only the names.
    node_id node_of(node_id own) const { return {own.name, lacks_boot_id_ ? 0 : own.boot}; }
    // For `unguided`: the step at which the paths part; 0 if the nodes do.
    std::size_t parting_depth() const;

private:
    void add(int rank, const split_record& record);
    void note_error(const ranked_record& other);
    void add_place(node_id node, const split_record& in_all, std::size_t common_steps);

    // First, and never to move: a release that has other members still finds these.
    std::uint8_t protocol_ = protocol_version;
    bool releases_differ_ = false;

    std::uint8_t flags_ = 0;
    std::uint8_t known_network_ = 0;
    bool lacks_boot_id_ = false;
    bool names_differ_ = false;
    bool boot_ids_differ_ = false;
    int participants_ = 0;
    ranked_record first_;
    // The lowest ranks that differ from the first in these ways, and the gravest error.
    ranked_record other_arguments_;
    ranked_record other_operation_;
    ranked_record error_;
    // A record that is in just what all are in. For `unguided`, it has some rank's path, of which
    // all share `common_steps_`.
    split_record in_all_{};
    std::size_t common_steps_ = instance_ids().size();
};

} // namespace hwsplit::opal
