#include "opal/launcher/launcher.hpp"

#include "opal/launcher/pmix.hpp"
#include "opal/system/environment.hpp"
#include "opal/topology/discovery.hpp"

#include <unistd.h>

#include <charconv>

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

std::optional<int> launcher::rank() const {
    return number_in(rank_variable());
}

// Cray's PMI sets the first pair, and MVAPICH's mpirun_rsh the second.
std::optional<local_rank> launcher::rank_on_node() const {
    const auto found = local_rank_in("PMI_LOCAL_RANK", "PMI_LOCAL_SIZE");
    return found ? found : local_rank_in("MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE");
}

std::string launcher::binding_advice(resource type) const {
    return std::string("binding each rank to one ") + binding_level_within(type);
}

const launcher& other_launcher() {
    static const struct other final : launcher {
    } instance;
    return instance;
}

std::array<const launcher*, 4> known_launchers() {
    return {&open_mpi_launcher(), &hydra_launcher(), &slurm_launcher(), &pals_launcher()};
}

const launcher& this_launcher() {
    // Inside an allocation, the ranks of the others have Slurm's variables as well.
    for (const auto each : {open_mpi_launcher, pals_launcher, hydra_launcher, slurm_launcher})
        if (each().started_this_process())
            return each();
    return other_launcher();
}

const launcher& launcher_named(std::string_view name) {
    for (const launcher* each : known_launchers())
        if (name == each->name())
            return *each;
    return other_launcher();
}

std::optional<int> number_in(const char* variable) {
    const std::string_view text = environment(variable);
    int number = -1;
    const char* end = std::from_chars(text.begin(), text.end(), number).ptr;
    return end == text.end() && number >= 0 ? std::optional(number) : std::nullopt;
}

std::optional<local_rank> local_rank_in(const char* index_variable, const char* count_variable) {
    const std::optional<int> index = number_in(index_variable);
    const std::optional<int> count = number_in(count_variable);
    if (!index || !count || *index >= *count)
        return std::nullopt;
    return local_rank{*index, *count};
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
