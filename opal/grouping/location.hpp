// A rank's place, from the top of the network down to its CPU.
#pragma once

#include "opal/binding/binding.hpp"
#include "opal/binding/node.hpp"

#include <cstdint>

namespace hwsplit::opal {

// Holds no pointers, so that it can travel as bytes.
class location {
public:
    location() = default;
    location(node_id node, const network_location& network, const observation& seen);

    node_id node() const { return node_; }

    // The id of the instance that the rank is in. That of a network resource is unique in the job;
    // the others are only within the node, and the machine's is 0.
    std::optional<std::uint64_t> instance_of(resource type) const;

    // The types of the instances that nest, from the machine inwards. Empty if the binding is
    // unknown.
    struct path {
        std::array<resource, node_resource_count> types;
        std::size_t length;

        std::size_t size() const { return length; }
        auto begin() const { return types.begin(); }
        auto end() const { return types.begin() + length; }
    };
    path path_in_node() const;

    // The type that names a step of that path: the first among those with the same CPUs.
    resource name_at(std::size_t depth) const;

private:
    struct enclosing_instance {
        // 0 if the rank is in none.
        std::uint16_t size;
        std::uint16_t complete_size;
        std::uint16_t id;
        bool nests;
    };

    const enclosing_instance& around(resource type) const { return in_node_[index_of(type)]; }

    // Digests of the paths, or 0.
    std::array<std::uint64_t, network_resource_count> network_{};
    node_id node_{};
    std::array<enclosing_instance, node_resource_count> in_node_{};
};

} // namespace hwsplit::opal
