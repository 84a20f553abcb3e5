// A placement as JSON. docs/formats.md describes it. Every released version must stay readable.
#pragma once

#include "opal/placement/placement.hpp"

#include <string_view>

namespace hwsplit::opal {

inline constexpr int snapshot_version = 1;
inline constexpr std::size_t snapshot_byte_limit = std::size_t{128} << 20;

std::string write_snapshot(const placement& job);

// Throws std::invalid_argument, with a cause of one line.
placement read_snapshot(std::string_view text);

// Text that is equal exactly for equal hardware.
std::string describe(const hardware& machine);

} // namespace hwsplit::opal
