// A node's place in the network: its switches, block, rack and chassis.
#pragma once

#include "opal/topology/resource.hpp"

#include <string>

namespace hwsplit::opal {

class network_location {
public:
    // What tells the instance of a network resource from all others: its name after those above it,
    // as "spine2/leaf3" or "x4109/c0". Empty if it is unknown.
    const std::string& path(resource type) const { return paths_[position_of(type)]; }
    void set_path(resource type, std::string path) { paths_[position_of(type)] = std::move(path); }

    auto operator<=>(const network_location&) const = default;

private:
    static std::size_t position_of(resource type) { return index_of(type) - node_resource_count; }

    std::array<std::string, network_resource_count> paths_;
};

// From the widest, as far as that can be said of every network.
inline constexpr std::array<resource, network_resource_count> network_from_the_top{
    resource::switch4, resource::switch3, resource::switch2, resource::block,
    resource::rack,    resource::chassis, resource::switch1};

// Any may be empty.
struct network_sources {
    // Slurm's topology address and its pattern, as "top.leaf.n1" and "switch.switch.node".
    std::string_view slurm_address;
    std::string_view slurm_pattern;
    // The names that this node goes by. An address that ends in neither is another node's.
    std::array<std::string_view, 2> node_names;
    // Cray's component name, as "x4109c0s0b0n0".
    std::string_view xname;
    // HWSPLIT_LOCATION, as "rack=r12,switch1=leaf3". Each entry replaces what the others say.
    std::string_view setting;
};

// Throws std::invalid_argument for a malformed setting. What is malformed in the rest is unknown.
network_location locate_in_network(const network_sources& sources);

} // namespace hwsplit::opal
