#include "opal/grouping/location.hpp"

#include "opal/text/text.hpp"

#include <algorithm>
#include <tuple>

namespace hwsplit::opal {

location::location(node_id node, const network_location& network, const observation& seen)
    : node_(node) {
    for (const resource type : network_resources)
        if (const std::string& names = network.path(type); !names.empty())
            network_[index_of(type) - node_resource_count] = digest(names);
    for (const resource type : node_resources)
        if (const instance* own = seen.enclosing(type))
            in_node_[index_of(type)] = {static_cast<std::uint16_t>(own->size),
                                        static_cast<std::uint16_t>(own->complete_size),
                                        static_cast<std::uint16_t>(own->id), own->nests};
}

std::optional<std::uint64_t> location::instance_of(resource type) const {
    if (type == resource::machine)
        return 0;
    if (is_network(type)) {
        const std::uint64_t id = network_[index_of(type) - node_resource_count];
        return id != 0 ? std::optional(id) : std::nullopt;
    }
    return around(type).size != 0 ? std::optional<std::uint64_t>(around(type).id) : std::nullopt;
}

location::path location::path_in_node() const {
    // The complete size keeps the order alike in copies that omit different CPUs.
    const auto depth = [&](resource type) {
        return std::tuple(!around(type).nests, -around(type).size, -around(type).complete_size,
                          type);
    };
    path steps{};
    std::ranges::copy(node_resources, steps.types.begin());
    std::ranges::sort(steps.types, {}, depth);
    steps.length =
        static_cast<std::size_t>(std::ranges::count(in_node_, true, &enclosing_instance::nests));
    return steps;
}

resource location::name_at(std::size_t depth) const {
    if (depth == 0)
        return resource::machine;
    const std::uint16_t size = around(path_in_node().types.at(depth)).size;
    return *std::ranges::find_if(node_resources, [&](resource type) {
        return around(type).nests && around(type).size == size;
    });
}

} // namespace hwsplit::opal
