// Open MPI's launcher discovers each node once, and shares the result with the node's ranks.
#pragma once

#include "opal/topology/topology.hpp"

#include <optional>

namespace hwsplit::opal {

// The launcher's copy of the topology, if it holds all that a discovery would find.
std::optional<topology> launcher_topology();

} // namespace hwsplit::opal
