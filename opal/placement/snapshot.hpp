// A placement as JSON. docs/formats.md describes it. Every released version must stay readable.
#pragma once

#include "opal/placement/placement.hpp"

#include <string_view>

namespace hwsplit::opal {

inline constexpr const char* snapshot_format = "hwsplit-snapshot";
inline constexpr int snapshot_version = 2;
inline constexpr std::size_t snapshot_byte_limit = std::size_t{128} << 20;

// The members of "ranks". Version 1 has the first four.
inline constexpr std::array<std::pair<const char*, entry placed_rank::*>, 6> rank_columns{{
    {"node", &placed_rank::node},
    {"binding", &placed_rank::binding},
    {"allowed", &placed_rank::allowed},
    {"context", &placed_rank::context},
    {"network", &placed_rank::network},
    {"activity", &placed_rank::activity},
}};

std::string write_snapshot(const placement& job);

// Throws std::invalid_argument, with a cause of one line, or std::bad_alloc.
placement read_snapshot(std::string_view text);

// Text that is equal exactly for equal hardware.
std::string describe(const hardware& machine);

} // namespace hwsplit::opal
