// Which node this process runs on, and where that is in the network.
#pragma once

#include "opal/topology/network.hpp"

#include <compare>
#include <cstdint>

namespace hwsplit::opal {

// The launcher's name for the node, or else the host name.
std::string this_node_name();

// Digests of the node's name and of the kernel's boot id. `boot` is zero if there is none.
struct node_id {
    std::uint64_t name;
    std::uint64_t boot;

    auto operator<=>(const node_id&) const = default;
};

node_id this_node();

// Throws std::invalid_argument if HWSPLIT_LOCATION is malformed.
network_location this_network_location();

} // namespace hwsplit::opal
