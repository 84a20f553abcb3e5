// A device as its runtime names it: "0000:c1:00.0", or "0000:c1:00.0/tag".
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

namespace hwsplit::opal {

struct pci_address {
    std::uint32_t domain = 0;
    std::uint8_t bus = 0;
    std::uint8_t slot = 0;
    std::uint8_t function = 0;

    auto operator<=>(const pci_address&) const = default;
};

// Of fixed size, to travel as bytes. Sorts by address, and then by tag.
struct device {
    pci_address address;
    std::array<char, 16> tag_start{};
    std::uint64_t tag_digest = 0;

    auto operator<=>(const device&) const = default;
};

// Ignores letter case and outer spaces. Throws std::invalid_argument.
device parse_device(std::string_view text);

} // namespace hwsplit::opal
