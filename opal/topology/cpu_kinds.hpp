// The kinds of core.
#pragma once

#include "opal/topology/topology.hpp"

namespace hwsplit::opal {

// hwloc's kinds, with those joined that differ only by a few percent in capacity or frequency, as
// cores of one design do after binning.
std::vector<part> cpu_kinds_of(hwloc_topology_t source);

} // namespace hwsplit::opal
