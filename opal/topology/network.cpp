#include "opal/topology/network.hpp"

#include "opal/text/text.hpp"

#include <algorithm>
#include <stdexcept>

namespace hwsplit::opal {
namespace {

constexpr std::size_t switch_levels = 4;

struct network_names {
    std::string_view& operator[](resource type) { return of_type[index_of(type)]; }

    std::array<std::string_view, resource_count> of_type;
    // They name no resource, but tell the switches below them apart.
    std::vector<std::string_view> higher_switches;
};

resource switch_at(std::size_t level) {
    return all_resources[index_of(resource::switch1) + level];
}

// One of the two may have a domain after it.
bool same_host(std::string_view left, std::string_view right) {
    if (left.size() > right.size())
        std::swap(left, right);
    return !left.empty() && equal_but_for_case(left, right.substr(0, left.size())) &&
           (left.size() == right.size() || right[left.size()] == '.');
}

void read_slurm_address(const network_sources& sources, network_names& names) {
    const std::string_view address = trimmed(sources.slurm_address);
    if (address.empty())
        return;
    const auto kinds = split_at(trimmed(sources.slurm_pattern), '.');
    const auto parts = split_at(address, '.');
    if (kinds.back() != "node" || parts.size() < kinds.size())
        return;
    // The node's name is all the rest, since it may have dots of its own.
    const std::size_t above = kinds.size() - 1;
    const std::string_view node(parts[above].begin(), address.end());
    if (std::ranges::none_of(sources.node_names, [&](auto own) { return same_host(own, node); }))
        return;

    for (std::size_t part = above, level = 0; part-- > 0;) {
        if (kinds[part] == "block")
            names[resource::block] = parts[part];
        else if (kinds[part] == "switch" && level < switch_levels)
            names[switch_at(level++)] = parts[part];
        else if (kinds[part] == "switch")
            names.higher_switches.insert(names.higher_switches.begin(), parts[part]);
    }
}

// Takes a letter and its number from the start of `text`.
std::string_view take_component(std::string_view& text, char letter) {
    const std::string_view component = text.substr(0, text.find_first_not_of("0123456789", 1));
    if (component.size() < 2 || component[0] != letter)
        return {};
    text.remove_prefix(component.size());
    return component;
}

void read_xname(std::string_view xname, network_names& names) {
    xname = trimmed(xname);
    names[resource::rack] = take_component(xname, 'x');
    if (!names[resource::rack].empty())
        names[resource::chassis] = take_component(xname, 'c');
}

[[noreturn]] void refuse_entry(std::string_view entry, const char* fault) {
    throw std::invalid_argument("HWSPLIT_LOCATION has " + in_quotes(trimmed(entry)) + ", which " +
                                fault + "; write it as rack=r12,switch1=leaf3");
}

void read_setting(std::string_view setting, network_names& names) {
    if (trimmed(setting).empty())
        return;
    network_names given;
    for (const std::string_view entry : split_at(setting, ',')) {
        const auto sides = split_at(entry, '=');
        if (sides.size() != 2 || trimmed(sides[1]).empty())
            refuse_entry(entry, "is not one resource and its name");
        const auto type = find_resource(sides[0]);
        if (!type || !is_network(*type))
            refuse_entry(entry, "names none of Switch1 to Switch4, Block, Rack and Chassis");
        const std::string_view name = trimmed(sides[1]);
        if (!given[*type].empty() && !equal_but_for_case(given[*type], name))
            refuse_entry(entry, "contradicts an earlier entry");
        names[*type] = given[*type] = name;
    }
}

// Appends a name to the path above it. An unknown name leaves a gap, and has no path itself.
std::string extend(std::string& path, std::string_view name) {
    path.append(path.empty() ? "" : "/").append(folded(name));
    return name.empty() ? "" : path;
}

} // namespace

network_location locate_in_network(const network_sources& sources) {
    network_location location;
    if (sources.slurm_address.empty() && sources.xname.empty() && sources.setting.empty())
        return location;
    network_names names;
    read_slurm_address(sources, names);
    read_xname(sources.xname, names);
    read_setting(sources.setting, names);

    std::string switches;
    for (const std::string_view name : names.higher_switches)
        extend(switches, name);
    for (std::size_t level = switch_levels; level-- > 0;)
        location.set_path(switch_at(level), extend(switches, names[switch_at(level)]));
    location.set_path(resource::block, folded(names[resource::block]));
    std::string enclosures;
    for (const resource type : {resource::rack, resource::chassis})
        location.set_path(type, extend(enclosures, names[type]));
    return location;
}

} // namespace hwsplit::opal
