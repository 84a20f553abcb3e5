// Mixes two numbers into 64 bits that look random, for the keys of tables.
#pragma once

#include <cstdint>

namespace hwsplit::opal::cart {

constexpr std::uint64_t scramble(int first, int second) {
    std::uint64_t bits =
        std::uint64_t{static_cast<std::uint32_t>(first)} << 32 | static_cast<std::uint32_t>(second);
    for (int round = 0; round < 3; ++round)
        bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + 1;
    return bits ^ bits >> 32;
}

} // namespace hwsplit::opal::cart
