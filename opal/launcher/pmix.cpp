#include "opal/launcher/launcher.hpp"

#include "opal/system/environment.hpp"
#include "opal/system/loaded_library.hpp"
#include "opal/topology/discovery.hpp"

#include <pmix.h>
#include <unistd.h>

#include <charconv>
#include <sstream>

// PMIx is neither linked nor initialised here: a second client would fight with the MPI's.
#define PMIX_FUNCTION(library, name) (library).find<decltype(name)>(#name)

namespace hwsplit::opal {
namespace {

std::optional<loaded_library> running_client() {
    for (loaded_library& library : loaded_library::named("libpmix")) {
        const auto initialized = PMIX_FUNCTION(library, PMIx_Initialized);
        if (initialized != nullptr && initialized() != 0)
            return std::move(library);
    }
    return std::nullopt;
}

// PMIx's own release macros call into the library, which is not linked. Only strings are asked for.
struct release_text {
    void operator()(pmix_value_t* value) const {
        if (value->type == PMIX_STRING)
            std::free(value->data.string);
    }
};

std::string take_text(pmix_value_t& value) {
    const std::unique_ptr<pmix_value_t, release_text> owner(&value);
    return value.type == PMIX_STRING && value.data.string != nullptr ? value.data.string : "";
}

struct release_block {
    void operator()(void* block) const { std::free(block); }
};

// Reads what the launcher has already handed over, and so never waits for it.
std::string local_text(const loaded_library& client, const char* key, pmix_rank_t rank) {
    pmix_proc_t process{};
    environment("PMIX_NAMESPACE").copy(process.nspace, PMIX_MAX_NSLEN);
    process.rank = rank;
    pmix_info_t only_local{};
    std::string_view(PMIX_OPTIONAL).copy(only_local.key, PMIX_MAX_KEYLEN);
    only_local.value.type = PMIX_BOOL;
    only_local.value.data.flag = true;

    pmix_value_t* value = nullptr;
    if (PMIX_FUNCTION(client, PMIx_Get)(&process, key, &only_local, 1, &value) != PMIX_SUCCESS)
        return {};
    const std::unique_ptr<pmix_value_t, release_block> block(value);
    return take_text(*value);
}

// A launcher inside a cgroup drops the CPUs and the memory outside it from its copy.
std::optional<topology> if_whole(hwloc_topology_t copy) {
    const hwloc_obj* const root = hwloc_get_root_obj(copy);
    if (hwloc_bitmap_isequal(root->cpuset, root->complete_cpuset) == 0 ||
        hwloc_bitmap_isequal(root->nodeset, root->complete_nodeset) == 0 ||
        hwloc_bitmap_weight(root->cpuset) != sysconf(_SC_NPROCESSORS_ONLN))
        return std::nullopt;
    return topology_of(copy);
}

// Open MPI 5 maps one copy into every rank. Where none is offered, PMIx_Load_topology would
// discover the node, moving the thread as it goes.
hwloc_topology_t shared_copy(const loaded_library& client) {
    const auto load = PMIX_FUNCTION(client, PMIx_Load_topology);
    const bool same_hwloc = PMIX_FUNCTION(client, hwloc_topology_init) == &hwloc_topology_init;
    if (load == nullptr || !same_hwloc ||
        local_text(client, PMIX_HWLOC_SHMEM_FILE, PMIX_RANK_WILDCARD).empty())
        return nullptr;
    // PMIx keeps both the name of the source and the topology.
    static pmix_topology_t copy{};
    if (copy.topology == nullptr && load(&copy) != PMIX_SUCCESS)
        return nullptr;
    return static_cast<hwloc_topology_t>(copy.topology);
}

// Open MPI's daemons answer this query. Another launcher might leave it waiting.
std::string queried_xml(const loaded_library& client) {
    const auto ask = PMIX_FUNCTION(client, PMIx_Query_info);
    if (ask == nullptr || environment("OMPI_COMM_WORLD_LOCAL_RANK").empty())
        return {};
    std::string key = PMIX_HWLOC_XML_V2;
    std::array<char*, 2> keys{key.data(), nullptr};
    pmix_query_t query{keys.data(), nullptr, 0};
    pmix_info_t* answers = nullptr;
    std::size_t count = 0;
    if (ask(&query, 1, &answers, &count) != PMIX_SUCCESS)
        return {};
    const std::unique_ptr<pmix_info_t, release_block> block(answers);
    return count > 0 ? take_text(answers->value) : "";
}

} // namespace

std::optional<topology> launcher_topology() try {
    const auto client = running_client();
    if (!client)
        return std::nullopt;
    if (hwloc_topology_t copy = shared_copy(*client))
        return if_whole(copy);
    if (const std::string xml = queried_xml(*client); !xml.empty())
        return if_whole(hwloc_view::from_xml(xml, detail::cpus).get());
    return std::nullopt;
} catch (const unreadable&) {
    return std::nullopt;
}

std::vector<std::string> launcher_process_sets() {
    const auto client = running_client();
    const std::string_view rank_text = environment("PMIX_RANK");
    pmix_rank_t rank = 0;
    if (!client || std::from_chars(rank_text.begin(), rank_text.end(), rank).ec != std::errc())
        return {};
    std::istringstream list(local_text(*client, PMIX_PSET_NAME, rank));
    list.exceptions(std::ios::badbit);
    std::vector<std::string> names;
    for (std::string name; std::getline(list, name, ',');)
        names.push_back(name);
    return names;
}

} // namespace hwsplit::opal
