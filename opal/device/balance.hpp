// Spreads ranks over devices: a minimum-cost flow, on a graph of the devices alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace hwsplit::opal {

// For each rank and device, a distance from 0 to `farthest`, or `unseen`.
using distance_table = std::vector<std::vector<std::int8_t>>;
inline constexpr std::int8_t farthest = 2;
inline constexpr std::int8_t unseen = -1;

// A device for each rank, all of which must see one. The sum of the squared loads is least, then
// the total distance, and then earlier ranks have earlier devices.
std::vector<std::size_t> balance(const distance_table& distances);

} // namespace hwsplit::opal
