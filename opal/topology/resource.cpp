#include "opal/topology/resource.hpp"

#include "opal/text/text.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace hwsplit::opal {
namespace {

using enum resource;

constexpr std::array<std::pair<std::string_view, resource>, 17> aliases{{
    {"host", machine},
    {"node", machine},
    {"socket", package},
    {"cpu", package},
    {"numa", numa_node},
    {"l5dcache", l5_cache},
    {"l5ucache", l5_cache},
    {"l4dcache", l4_cache},
    {"l4ucache", l4_cache},
    {"l3dcache", l3_cache},
    {"l3ucache", l3_cache},
    {"l2dcache", l2_cache},
    {"l2ucache", l2_cache},
    {"l1dcache", l1_cache},
    {"l1ucache", l1_cache},
    {"hwthread", pu},
    {"switch", switch1},
}};

std::optional<resource> find_bare_name(std::string_view name) {
    for (const resource type : all_resources)
        if (equal_but_for_case(name, name_of(type)))
            return type;
    for (const auto& [alias, type] : aliases)
        if (equal_but_for_case(name, alias))
            return type;
    return std::nullopt;
}

} // namespace

const char* uri_of(resource type) {
    return uri(type);
}

std::string_view name_of(resource type) {
    const std::string_view whole = uri(type);
    return whole.substr(whole.rfind('/') + 1);
}

std::optional<resource> find_resource(std::string_view text) {
    text = trimmed(text);
    const std::string_view scheme = text.substr(0, text.rfind('/') + 1);
    const auto type = find_bare_name(text.substr(scheme.size()));
    if (!type || scheme.empty() || equal_but_for_case(scheme, "hwloc://"))
        return type;
    const std::string_view own = uri(*type);
    return equal_but_for_case(scheme, own.substr(0, own.rfind('/') + 1)) ? type : std::nullopt;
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
    for (const std::string_view name : split_at(text, ',')) {
        const resource type = parse_resource(name);
        if (!std::ranges::contains(types, type))
            types.push_back(type);
    }
    return types;
}

} // namespace hwsplit::opal
