#include "opal/launcher/topology_copy.hpp"

#include "opal/launcher/pmix.hpp"
#include "opal/system/environment.hpp"
#include "opal/topology/discovery.hpp"
#include "opal/topology/mapped_topology.hpp"

#include <unistd.h>

namespace hwsplit::opal {
namespace {

// An MPI may bundle an older hwloc, which finds other dies or kinds of core.
bool is_from_this_release(hwloc_obj_t root) {
    constexpr std::string_view own = HWLOC_VERSION;
    constexpr std::string_view major_and_minor =
        own.substr(0, own.find('.', own.find('.') + 1) + 1);
    const char* const version = hwloc_obj_get_info_by_name(root, "hwlocVersion");
    return version != nullptr && std::string_view(version).starts_with(major_and_minor);
}

// A launcher inside a cgroup drops the CPUs and the memory outside it from its copy.
bool is_whole(hwloc_obj_t root) {
    return hwloc_bitmap_isequal(root->cpuset, root->complete_cpuset) != 0 &&
           hwloc_bitmap_isequal(root->nodeset, root->complete_nodeset) != 0 &&
           hwloc_bitmap_weight(root->cpuset) == sysconf(_SC_NPROCESSORS_ONLN);
}

std::optional<topology> if_like_a_discovery(hwloc_topology_t copy) {
    if (copy == nullptr)
        return std::nullopt;
    hwloc_obj_t root = hwloc_get_root_obj(copy);
    if (!is_from_this_release(root) || !is_whole(root))
        return std::nullopt;
    return topology_of(copy);
}

} // namespace

std::optional<topology> launcher_topology() {
    // Only Open MPI 4's launcher sets this. It writes its copy there, but tells PMIx nothing of it.
    const std::string directory(environment("OMPI_MCA_orte_jobfam_session_dir"));
    if (!directory.empty())
        return if_like_a_discovery(mapped_topology(directory + "/hwloc.sm").get());
    return if_like_a_discovery(pmix_topology());
}

} // namespace hwsplit::opal
