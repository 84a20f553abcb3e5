// How much of a resource falls to each of a node's ranks.
#pragma once

#include "opal/system/cpu_quota.hpp"

#include <span>
#include <vector>

namespace hwsplit::opal {

struct resource_use {
    // The ids of the instances that the rank can run on.
    std::vector<int> instances;
    // Those that bear on the resource.
    std::vector<cpu_quota> quotas;
};

// Each instance and each quota is divided evenly among the ranks that have it. A rank's share is
// the sum of its parts of instances, or its least part of a quota if that is less; rounded down,
// and at least 1.
std::vector<int> shares_of(std::span<const resource_use> ranks);

} // namespace hwsplit::opal
