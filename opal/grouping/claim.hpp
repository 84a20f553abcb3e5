// What one rank tells the others in a split.
#pragma once

#include "opal/binding/node.hpp"
#include "opal/topology/topology.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

namespace hwsplit::opal {

// How ranks come together.
enum class rule : std::uint8_t {
    // The rank takes no part, and constrains nobody.
    absent,
    // The rank passed a bad argument, or could not prepare. The call fails everywhere.
    mistaken,
    failed,
    // The rank named no known resource.
    nothing,
    // By the instance of one resource.
    guided,
    // By the first resource of a list that every rank is in.
    fallback,
    // By the first step at which the ranks' paths part.
    unguided,
    // By a set that each rank names for itself.
    by_set,
    // All together, for somebody else to split.
    delegated
};

enum trait : std::uint8_t {
    // The rank has hints for the new communicator.
    hinted = 1,
    // Even for a group of its own, the rank needs the others to make a communicator.
    needs_company = 2
};

// An instance's id, or `nowhere`.
using place = std::uint16_t;
inline constexpr place nowhere = cpu_limit;

// Travels as bytes, and every rank holds one for each rank: keep it small and without padding. It
// has no default values, so that room for many costs nothing until it is filled.
struct claim {
    node_id node;
    // The resource, the list of resources, the set, or what is delegated.
    std::uint64_t subject;
    // Which call this is. Ranks that take part must agree.
    std::int32_t operation;
    // Orders the members of a group.
    std::int32_t key;
    // Fallback: one for each resource but the machine. Unguided: the path. Otherwise the first.
    std::array<place, node_resource_count - 1> places;
    rule how;
    // A set of `trait`s.
    std::uint8_t traits;
};
static_assert(std::has_unique_object_representations_v<claim> && sizeof(claim) == 56);

// A claim to no place.
claim bare_claim(rule how, std::uint64_t subject = 0) noexcept;

// `where` is the instance that the rank is in, if any. The machine needs none.
claim guided_claim(node_id node, resource type, const instance* where);

// `where` has the instance that the rank is in, or null, for each resource of `types`.
claim fallback_claim(node_id node, std::span<const resource> types,
                     std::span<const instance* const> where);

// The path is empty if the binding is unknown.
claim unguided_claim(node_id node, std::span<const instance* const> path);

// Membership of a set that reaches across nodes, and of the set of ranks in one instance.
claim set_claim(std::uint64_t set, bool member = true);
claim instance_set_claim(node_id node, resource type, const instance* where);

// The entry at `position` of a guided or a fallback claim's resources.
std::optional<resource> listed_resource(const claim& own, std::size_t position);

// The place of a fallback claim in one of its resources.
place place_in(const claim& own, resource type);

} // namespace hwsplit::opal
