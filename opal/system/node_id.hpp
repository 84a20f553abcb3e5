// What tells one node from another.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace hwsplit::opal {

// Digests of the processor name and of the kernel's boot id. `boot` is zero if there is none.
struct node_id {
    std::uint64_t name;
    std::uint64_t boot;

    auto operator<=>(const node_id&) const = default;
};

node_id this_node(std::string_view processor_name) noexcept;

} // namespace hwsplit::opal
