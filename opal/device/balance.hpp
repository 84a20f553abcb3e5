// Spreads ranks over devices: a minimum-cost flow, on a graph of the devices alone.
#pragma once

#include <cstddef>
#include <vector>

namespace hwsplit::opal {

// For each rank and device, a distance or `unseen`. Only the order of the distances counts.
using distance_table = std::vector<std::vector<int>>;
inline constexpr int unseen = -1;

// A device for each rank, all of which must see one. The sum of the squared loads is least, then
// the total distance, in steps from one distinct distance to the next, and then earlier ranks have
// earlier devices.
std::vector<std::size_t> balance(distance_table distances);

} // namespace hwsplit::opal
