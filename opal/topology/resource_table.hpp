// The resource types and their URIs. Installed as <hwsplit/resource.hpp>, so it is plain C++17.
#ifndef HWSPLIT_RESOURCE_HPP
#define HWSPLIT_RESOURCE_HPP

#include <array>
#include <cstddef>

namespace hwsplit {

// In the order of the query's keys, which also decides who names instances with equal CPUs.
enum class resource {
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
    cpu_kind,
    // Those that hold whole nodes.
    switch1,
    switch2,
    switch3,
    switch4,
    block,
    rack,
    chassis
};

namespace detail {

inline constexpr std::array uris{
    "hwloc://Machine",   "hwloc://Package",   "hwloc://NUMANode",  "hwloc://Die",
    "hwloc://Core",      "hwloc://L5Cache",   "hwloc://L4Cache",   "hwloc://L3Cache",
    "hwloc://L2Cache",   "hwloc://L1Cache",   "hwloc://PU",        "hwsplit://CPUKind",
    "hwsplit://Switch1", "hwsplit://Switch2", "hwsplit://Switch3", "hwsplit://Switch4",
    "hwsplit://Block",   "hwsplit://Rack",    "hwsplit://Chassis"};
static_assert(uris.size() == static_cast<std::size_t>(resource::chassis) + 1);

} // namespace detail

constexpr const char* uri(resource type) {
    return detail::uris.at(static_cast<std::size_t>(type));
}

} // namespace hwsplit

#endif
