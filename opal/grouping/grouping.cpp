#include "opal/grouping/grouping.hpp"

#include <algorithm>

namespace hwsplit::opal {

grouping::grouping(const agreement& agreed, std::span<const resource> list) noexcept
    : agreed_(agreed) {
    const split_record& first = agreed.first().record;
    const auto fitting =
        std::ranges::find_if(list, [&](auto type) { return agreed.all_are_in(type); });
    if (first.rule == split_rule::guided)
        level_ = first.type();
    else if (fitting != list.end())
        level_ = *fitting;
}

std::optional<group_id> grouping::instance_group(const split_record& record, resource type) const {
    if (!record.is_in(type))
        return std::nullopt;
    const instance_id id = type == resource::machine ? 0 : record.instances[index_of(type) - 1];
    return group_id{agreed_.node_of(record.node), 0, id};
}

std::optional<group_id> grouping::set_group(const split_record& record) const {
    if ((record.flags & in_set) == 0)
        return std::nullopt;
    auto group =
        (record.flags & set_spans_nodes) != 0 ? group_id() : instance_group(record, record.type());
    if (group)
        group->set = record.argument;
    return group;
}

std::optional<group_id> grouping::unguided_group(int rank, const split_record& record) const {
    const std::size_t depth = agreed_.parting_depth();
    if (depth == 0)
        return instance_group(record, resource::machine);
    if (depth < record.instances.size() && record.instances[depth] != no_instance)
        return group_id{agreed_.node_of(record.node), 0, record.instances[depth]};
    if ((record.flags & keeps_everyone) != 0)
        return group_id{any_node, static_cast<std::uint64_t>(rank)};
    return std::nullopt;
}

std::optional<group_id> grouping::group_of(int rank, const split_record& record) const noexcept {
    switch (record.rule) {
    case split_rule::guided:
    case split_rule::first_fitting:
        return level_ ? instance_group(record, *level_) : std::nullopt;
    case split_rule::unguided:
        return unguided_group(rank, record);
    case split_rule::by_set:
        return set_group(record);
    case split_rule::delegated:
        return group_id();
    default:
        return std::nullopt;
    }
}

std::span<int> grouping::members(int rank, std::span<const split_record> records,
                                 std::span<int> room) const noexcept {
    const auto record = [&](int member) -> const split_record& {
        return records[static_cast<std::size_t>(member)];
    };
    const auto group = group_of(rank, record(rank));
    auto end = room.begin();
    for (int other = 0; group && other < std::ssize(records); ++other)
        if (group_of(other, record(other)) == group)
            *end++ = other;
    const std::span ranks(room.begin(), end);
    std::ranges::sort(ranks, {}, [&](int member) { return std::pair(record(member).key, member); });
    return ranks;
}

std::optional<group_id> network_group(const location& where, resource type) noexcept {
    const auto id = where.instance_of(type);
    return id ? std::optional(group_id{any_node, 0, *id}) : std::nullopt;
}

} // namespace hwsplit::opal
