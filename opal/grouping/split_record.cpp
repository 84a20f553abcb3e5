#include "opal/grouping/split_record.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

static_assert(network_resource_count <= 8);

unsigned bit_of(resource network_type) {
    return 1U << (index_of(network_type) - node_resource_count);
}

} // namespace

bool split_record::is_in(resource wanted) const {
    if (is_network(wanted))
        return (known_network & bit_of(wanted)) != 0;
    return wanted == resource::machine || instances[index_of(wanted) - 1] != no_instance;
}

split_record blank_record(split_rule rule) noexcept {
    split_record record{};
    record.instances.fill(no_instance);
    record.rule = rule;
    record.protocol = protocol_version;
    return record;
}

split_record record_of(split_rule rule, const location& where, resource type) {
    split_record record = blank_record(rule);
    record.node = where.node();
    record.resource_index = static_cast<std::uint8_t>(index_of(type));
    for (const resource each : network_resources)
        if (where.instance_of(each))
            record.known_network |= static_cast<std::uint8_t>(bit_of(each));
    const auto id_of = [&](resource each) {
        return static_cast<instance_id>(where.instance_of(each).value_or(no_instance));
    };
    if (rule == split_rule::unguided)
        std::ranges::transform(where.path_in_node(), record.instances.begin(), id_of);
    else
        std::ranges::transform(node_resources.subspan(1), record.instances.begin(), id_of);
    return record;
}

} // namespace hwsplit::opal
