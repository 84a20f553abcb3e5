// What one rank tells the others in the first step of a collective call.
#pragma once

#include "opal/grouping/location.hpp"

#include <cstddef>

namespace hwsplit::opal {

// How ranks form groups.
enum class split_rule : std::uint8_t {
    // The rank takes no part, and constrains nobody.
    undefined,
    // The rank passed a bad argument, or could not prepare. The call fails everywhere.
    bad_argument,
    failed,
    // The rank named no known resource.
    no_resource,
    // By the instance of one resource.
    guided,
    // By the first resource of a list that every rank is in.
    first_fitting,
    // By the first step at which the ranks' paths part.
    unguided,
    // By a set that each rank names for itself, and within that by a resource if it names one.
    by_set,
    // All together, for the MPI to split.
    delegated
};

enum record_flag : std::uint8_t {
    // The rank has hints for the new communicator.
    has_hints = 1,
    // The rank would have to discover the topology, and waits to do that with its node.
    lacks_topology = 2,
    // With `by_set`: the rank is in the set that it names, and that set reaches across nodes.
    in_set = 4,
    set_spans_nodes = 8,
    // With `unguided`: a rank that gets no group is to be alone in one.
    keeps_everyone = 16
};

// Changes whenever ranks of two releases could no longer work together. Lower numbers are 0.1.
inline constexpr std::uint8_t protocol_version = 16;

using instance_id = std::uint16_t;
inline constexpr instance_id no_instance = cpu_limit;
using instance_ids = std::array<instance_id, node_resource_count - 1>;

// It has no default values, so that room for many costs nothing until it is filled. The ids of
// network resources do not travel in it, so more levels need no more room.
struct split_record {
    node_id node;
    // A digest of the call's other arguments. All ranks' must be equal, except with `by_set`.
    std::uint64_t argument;
    union {
        std::int32_t key;
        // With `bad_argument` and `failed`.
        std::int32_t error_code;
    };
    // With `unguided`, the path in the node. Otherwise one for each resource below the machine.
    instance_ids instances;
    // Which call this is. Ranks that take part must agree.
    std::uint8_t operation;
    split_rule rule;
    // With `guided` and `by_set`.
    std::uint8_t resource_index;
    // A bit for each network resource that the rank is in.
    std::uint8_t known_network;
    std::uint8_t protocol;
    std::uint8_t flags;

    resource type() const { return all_resources[resource_index]; }
    bool is_in(resource wanted) const;
};
static_assert(sizeof(split_record) == 56 && offsetof(split_record, protocol) == 54,
              "releases recognise each other by these, so they never change");

// The record of a rank that is in nothing but its machine.
split_record blank_record(split_rule rule) noexcept;

split_record record_of(split_rule rule, const location& where, resource type = resource::machine);

} // namespace hwsplit::opal
