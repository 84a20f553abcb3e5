// What the job's launcher knows, through the PMIx client that the MPI has started, if any.
#pragma once

#include "opal/topology/topology.hpp"

#include <optional>
#include <string>
#include <vector>

namespace hwsplit::opal {

// The launcher's copy of the topology, if it holds all that a discovery would find.
std::optional<topology> launcher_topology();

// The names of the launcher's process sets that this process belongs to.
std::vector<std::string> launcher_process_sets();

} // namespace hwsplit::opal
