#include "opal/topology/resource.hpp"

#include "opal/text/text.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace hwsplit::opal {
namespace {

struct naming {
    const char* uri;
    std::array<std::string_view, 3> spellings;
};

constexpr std::array<naming, resource_count> namings{{
    {"hwloc://Machine", {"machine", "host", "node"}},
    {"hwloc://Package", {"package", "socket", "cpu"}},
    {"hwloc://NUMANode", {"numanode", "numa"}},
    {"hwloc://Die", {"die"}},
    {"hwloc://Core", {"core"}},
    {"hwloc://L5Cache", {"l5cache", "l5dcache", "l5ucache"}},
    {"hwloc://L4Cache", {"l4cache", "l4dcache", "l4ucache"}},
    {"hwloc://L3Cache", {"l3cache", "l3dcache", "l3ucache"}},
    {"hwloc://L2Cache", {"l2cache", "l2dcache", "l2ucache"}},
    {"hwloc://L1Cache", {"l1cache", "l1dcache", "l1ucache"}},
    {"hwloc://PU", {"pu", "hwthread"}},
    {"hwsplit://CPUKind", {"cpukind", "hwsplit://cpukind"}},
}};

} // namespace

const char* uri_of(resource type) {
    return namings[index_of(type)].uri;
}

std::string_view name_of(resource type) {
    const std::string_view uri = uri_of(type);
    return uri.substr(uri.rfind('/') + 1);
}

std::optional<resource> find_resource(std::string_view text) {
    constexpr std::string_view scheme = "hwloc://";
    const std::string whole = folded(text);
    std::string_view name = whole;
    if (name.starts_with(scheme) && name.find('/', scheme.size()) == std::string_view::npos)
        name.remove_prefix(scheme.size());
    if (name.empty())
        return std::nullopt;
    for (const resource type : all_resources)
        for (const std::string_view spelling : namings[index_of(type)].spellings)
            if (spelling == name)
                return type;
    return std::nullopt;
}

resource parse_resource(std::string_view text) {
    if (const auto type = find_resource(text))
        return *type;
    std::string message = in_quotes(trimmed(text)) + " is not a resource; use one of";
    for (const resource type : all_resources)
        message.append(type == resource::machine ? " " : ", ").append(name_of(type));
    throw std::invalid_argument(message);
}

std::vector<resource> parse_resource_list(std::string_view text) {
    std::vector<resource> types;
    for (;;) {
        const std::size_t comma = text.find(',');
        const resource type = parse_resource(text.substr(0, comma));
        if (std::find(types.begin(), types.end(), type) == types.end())
            types.push_back(type);
        if (comma == std::string_view::npos)
            return types;
        text.remove_prefix(comma + 1);
    }
}

} // namespace hwsplit::opal
