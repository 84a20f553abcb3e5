#include "opal/grouping/claim.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// A list of resources is packed into a subject, with zero at its end.
constexpr std::size_t entry_bits = 4;
static_assert(node_resource_count < (1U << entry_bits) &&
              (node_resource_count + 1) * entry_bits <= 64);

std::uint64_t packed(resource type, std::size_t position) {
    return std::uint64_t{index_of(type) + 1} << (position * entry_bits);
}

place place_of(const instance* where) {
    return where != nullptr ? static_cast<place>(where->id) : nowhere;
}

} // namespace

claim bare_claim(rule how, std::uint64_t subject) noexcept {
    // All such claims are on one node, which has a boot id so as not to void the real ones.
    claim own{{0, 1}, subject, 0, 0, {}, how, 0};
    own.places.fill(nowhere);
    return own;
}

claim guided_claim(node_id node, resource type, const instance* where) {
    claim own = bare_claim(rule::guided, packed(type, 0));
    own.node = node;
    own.places[0] = type == resource::machine ? 0 : place_of(where);
    return own;
}

claim fallback_claim(node_id node, std::span<const resource> types,
                     std::span<const instance* const> where) {
    claim own = bare_claim(rule::fallback);
    own.node = node;
    for (std::size_t position = 0; position < types.size(); ++position) {
        own.subject |= packed(types[position], position);
        if (types[position] != resource::machine)
            own.places[index_of(types[position]) - 1] = place_of(where[position]);
    }
    return own;
}

claim unguided_claim(node_id node, std::span<const instance* const> path) {
    claim own = bare_claim(rule::unguided);
    own.node = node;
    std::transform(path.begin(), path.end(), own.places.begin(), place_of);
    return own;
}

claim set_claim(std::uint64_t set, bool member) {
    claim own = bare_claim(rule::by_set, set);
    if (member)
        own.places[0] = 0;
    return own;
}

claim instance_set_claim(node_id node, resource type, const instance* where) {
    claim own = guided_claim(node, type, where);
    own.how = rule::by_set;
    return own;
}

std::optional<resource> listed_resource(const claim& own, std::size_t position) {
    const std::uint64_t entry = (own.subject >> (position * entry_bits)) % (1U << entry_bits);
    return entry != 0 ? std::optional(node_resources[entry - 1]) : std::nullopt;
}

place place_in(const claim& own, resource type) {
    return type == resource::machine ? 0 : own.places[index_of(type) - 1];
}

} // namespace hwsplit::opal
