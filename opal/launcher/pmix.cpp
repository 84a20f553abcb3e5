#include "opal/launcher/pmix.hpp"

#include "opal/system/environment.hpp"
#include "opal/system/loaded_library.hpp"

#include <pmix.h>

#include <charconv>
#include <optional>
#include <span>
#include <sstream>

// PMIx is neither linked nor initialised here: a second client would fight with the MPI's.
#define PMIX_FUNCTION(library, name) (library).find<decltype(name)>(#name)

namespace hwsplit::opal {
namespace {

std::optional<unsigned> number_in(const char* variable) {
    const std::string_view text = environment(variable);
    unsigned number = 0;
    if (std::from_chars(text.begin(), text.end(), number).ec != std::errc())
        return std::nullopt;
    return number;
}

std::optional<loaded_library> running_client() {
    for (loaded_library& library : loaded_library::named("libpmix")) {
        const auto initialized = PMIX_FUNCTION(library, PMIx_Initialized);
        if (initialized != nullptr && initialized() != 0)
            return std::move(library);
    }
    return std::nullopt;
}

// PMIx's own release macros call into the library, which is not linked. Only text is asked for.
struct release_block {
    void operator()(void* block) const { std::free(block); }
};

template <class Element>
using block = std::unique_ptr<Element, release_block>;

std::string take_text(char* text) {
    const block<char> owner(text);
    return text != nullptr ? text : "";
}

// An array of strings comes back with commas between them.
std::string take_text(const pmix_value_t& value) {
    if (value.type == PMIX_STRING)
        return take_text(value.data.string);
    if (value.type != PMIX_DATA_ARRAY || value.data.darray->type != PMIX_STRING)
        return {};
    const block<pmix_data_array_t> array(value.data.darray);
    const block<char*> strings(static_cast<char**>(array->array));
    std::string joined;
    for (char* text : std::span(strings.get(), array->size))
        joined += take_text(text) + ",";
    return joined;
}

// `reach` is PMIX_OPTIONAL for what the process already has, or PMIX_IMMEDIATE for what the
// launcher has. Neither waits for a value to appear.
std::string get_text(const loaded_library& client, const char* key, pmix_rank_t rank,
                     std::string_view reach) {
    pmix_proc_t process{};
    environment("PMIX_NAMESPACE").copy(process.nspace, PMIX_MAX_NSLEN);
    process.rank = rank;
    pmix_info_t directive{};
    reach.copy(directive.key, PMIX_MAX_KEYLEN);
    directive.value.type = PMIX_BOOL;
    directive.value.data.flag = true;

    pmix_value_t* value = nullptr;
    if (PMIX_FUNCTION(client, PMIx_Get)(&process, key, &directive, 1, &value) != PMIX_SUCCESS)
        return {};
    const block<pmix_value_t> owner(value);
    return take_text(*value);
}

} // namespace

// Where no copy is offered, PMIx_Load_topology would discover the node, moving the thread as it
// goes.
hwloc_topology_t pmix_topology() {
    const auto client = running_client();
    if (!client)
        return nullptr;
    const auto load = PMIX_FUNCTION(*client, PMIx_Load_topology);
    // By a function that no profiler of the discovery stands in for.
    const bool same_hwloc = PMIX_FUNCTION(*client, hwloc_get_api_version) == &hwloc_get_api_version;
    if (load == nullptr || !same_hwloc ||
        get_text(*client, PMIX_HWLOC_SHMEM_FILE, PMIX_RANK_WILDCARD, PMIX_OPTIONAL).empty())
        return nullptr;
    // PMIx keeps both the name of the source and the topology.
    static pmix_topology_t copy{};
    if (copy.topology == nullptr && load(&copy) != PMIX_SUCCESS)
        return nullptr;
    return static_cast<hwloc_topology_t>(copy.topology);
}

std::vector<std::string> launcher_process_sets() {
    const auto client = running_client();
    const auto rank = number_in("PMIX_RANK");
    if (!client || !rank)
        return {};
    // Not PMIX_PSET_NAME, for which Open MPI 5 gives every rank the set of the first program.
    std::istringstream list(get_text(*client, PMIX_PSET_NAMES, *rank, PMIX_IMMEDIATE));
    list.exceptions(std::ios::badbit);
    std::vector<std::string> names;
    for (std::string name; std::getline(list, name, ',');)
        names.push_back(name);
    return names;
}

} // namespace hwsplit::opal
