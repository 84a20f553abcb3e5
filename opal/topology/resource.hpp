// The names of the resource types, as users write them.
#pragma once

#include "opal/topology/resource_table.hpp"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

using hwsplit::resource;

constexpr std::size_t index_of(resource type) {
    return static_cast<std::size_t>(type);
}

inline constexpr std::size_t resource_count = hwsplit::detail::uris.size();
inline constexpr std::size_t node_resource_count = index_of(resource::switch1);
inline constexpr std::size_t network_resource_count = resource_count - node_resource_count;

inline constexpr auto all_resources = [] {
    std::array<resource, resource_count> types{};
    for (std::size_t index = 0; index < resource_count; ++index)
        types[index] = static_cast<resource>(index);
    return types;
}();

// The machine and its parts, which are sets of CPUs; and those that hold whole nodes.
inline constexpr auto node_resources = std::span(all_resources).first<node_resource_count>();
inline constexpr auto network_resources = std::span(all_resources).last<network_resource_count>();

constexpr bool is_network(resource type) {
    return index_of(type) >= node_resource_count;
}

// "hwloc://NUMANode" and "NUMANode".
const char* uri_of(resource type);
std::string_view name_of(resource type);

// A name, an alias or a URI, in any letter case and with any outer spaces.
std::optional<resource> find_resource(std::string_view text);

// As find_resource, but an unknown name throws std::invalid_argument.
resource parse_resource(std::string_view text);

// "NUMANode,Machine", without repeats. An unknown or empty name throws std::invalid_argument.
std::vector<resource> parse_resource_list(std::string_view text);

} // namespace hwsplit::opal
