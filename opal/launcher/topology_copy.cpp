#include "opal/launcher/topology_copy.hpp"

#include "opal/launcher/pmix.hpp"
#include "opal/system/environment.hpp"
#include "opal/topology/discovery.hpp"
#include "opal/topology/mapped_topology.hpp"

#include <unistd.h>

namespace hwsplit::opal {
namespace {

// A launcher inside a cgroup drops the CPUs and the memory outside it from its copy.
std::optional<topology> if_whole(hwloc_topology_t copy) {
    if (copy == nullptr)
        return std::nullopt;
    const hwloc_obj* const root = hwloc_get_root_obj(copy);
    if (hwloc_bitmap_isequal(root->cpuset, root->complete_cpuset) == 0 ||
        hwloc_bitmap_isequal(root->nodeset, root->complete_nodeset) == 0 ||
        hwloc_bitmap_weight(root->cpuset) != sysconf(_SC_NPROCESSORS_ONLN))
        return std::nullopt;
    return topology_of(copy);
}

} // namespace

// Open MPI 4.1 writes the file but tells PMIx nothing of it. In Open MPI 5, PMIx has mapped it
// already, so that its address is taken.
std::optional<topology> launcher_topology() try {
    if (const std::string directory(environment("PMIX_SERVER_TMPDIR")); !directory.empty())
        if (const mapped_topology file(directory + "/hwloc.sm"); file.get() != nullptr)
            return if_whole(file.get());
    return if_whole(pmix_topology());
} catch (const unreadable&) {
    return std::nullopt;
}

} // namespace hwsplit::opal
