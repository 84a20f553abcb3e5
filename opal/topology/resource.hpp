// The resource types and their names.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace hwsplit::opal {

// In the order of the query's keys, which also decides who names instances with equal CPUs.
enum class resource : std::uint8_t {
    machine,
    package,
    numa_node,
    die,
    core,
    l5_cache,
    l4_cache,
    l3_cache,
    l2_cache,
    l1_cache,
    pu,
    cpu_kind
};

constexpr std::size_t index_of(resource type) {
    return static_cast<std::size_t>(type);
}

inline constexpr std::size_t resource_count = index_of(resource::cpu_kind) + 1;

inline constexpr auto all_resources = [] {
    std::array<resource, resource_count> types{};
    for (std::size_t index = 0; index < resource_count; ++index)
        types[index] = static_cast<resource>(index);
    return types;
}();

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
