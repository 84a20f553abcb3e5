#pragma once

#include "opal/placement/placement.hpp"

namespace hwsplit::opal {

// A number for each node, equal for nodes whose hardware is alike: their CPU trees and their
// devices' models and localities agree, and their memory is within 2% of their median.
std::vector<int> hardware_classes(const placement& job);

} // namespace hwsplit::opal
