// This process's part of a placement.
#pragma once

#include "opal/placement/placement.hpp"

#include <hwloc.h>

namespace hwsplit::opal {

// A placement of one rank on one node, without the node's hardware.
placement probe_rank(std::optional<activity> observed);

// Adds this node's hardware to such a placement, if it can be read.
void probe_hardware(placement& own);

// From a view with `contents::cpus_and_pci`.
hardware hardware_in(hwloc_topology_t source);

} // namespace hwsplit::opal
