#include "opal/launcher/launcher.hpp"

#include "opal/launcher/pmix.hpp"
#include "opal/system/environment.hpp"
#include "opal/topology/discovery.hpp"

#include <unistd.h>

namespace hwsplit::opal {
namespace {

// Slurm comes last: inside an allocation, the ranks of the others have its variables as well.
constexpr std::array known_launchers{open_mpi_launcher, hydra_launcher, slurm_launcher};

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

} // namespace

std::string_view launcher::node_name() const {
    return environment("PMIX_HOSTNAME");
}

std::string launcher::job_name() const {
    return std::string(environment("PMIX_NAMESPACE"));
}

std::optional<topology> launcher::topology_copy() const {
    return if_like_a_discovery(pmix_topology());
}

std::string launcher::binding_advice(resource type) const {
    return std::string("binding each rank to one ") + binding_level_within(type);
}

const launcher& other_launcher() {
    static const struct other final : launcher {
    } instance;
    return instance;
}

const launcher& this_launcher() {
    for (const auto each : known_launchers)
        if (each().started_this_process())
            return each();
    return other_launcher();
}

const launcher& launcher_named(std::string_view name) {
    for (const auto each : known_launchers)
        if (name == each().name())
            return each();
    return other_launcher();
}

const char* binding_level_within(resource type) {
    switch (type) {
    case resource::package:
        return "socket";
    case resource::numa_node:
        return "numa";
    case resource::l3_cache:
        return "l3cache";
    case resource::l2_cache:
        return "l2cache";
    case resource::l1_cache:
        return "l1cache";
    case resource::pu:
        return "hwthread";
    default:
        return "core";
    }
}

std::optional<topology> if_like_a_discovery(hwloc_topology_t copy) {
    if (copy == nullptr)
        return std::nullopt;
    hwloc_obj_t root = hwloc_get_root_obj(copy);
    if (!is_from_this_release(root) || !is_whole(root))
        return std::nullopt;
    return topology_of(copy);
}

} // namespace hwsplit::opal
