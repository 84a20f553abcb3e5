// Where the nodes of a job, or the ranks of a node, lie in the hardware above them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hwsplit::opal::cart {

// For each member, a number that tells its instance of one resource from the others; 0 for none.
using level = std::vector<std::uint64_t>;

// `members`, by their instance. Groups are in the order of their first members, and those in no
// instance make one group.
std::vector<std::vector<int>> group_by(const level& instances, std::span<const int> members);

} // namespace hwsplit::opal::cart
