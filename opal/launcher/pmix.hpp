// What the job's launcher knows, through the PMIx client that the MPI has started, if any.
#pragma once

#include <hwloc.h>

#include <string>
#include <vector>

namespace hwsplit::opal {

// The launcher's topology as the client holds it, or null. PMIx owns it.
hwloc_topology_t pmix_topology();

// The names of the launcher's process sets that this process belongs to.
std::vector<std::string> launcher_process_sets();

} // namespace hwsplit::opal
