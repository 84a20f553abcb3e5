#include "opal/grouping/grouping.hpp"

#include <algorithm>
#include <cstring>

namespace hwsplit::opal {

grouping::grouping(std::span<const claim> claims) noexcept : claims_(claims) {
    check_agreement();
    if (objection_ != dispute::none || participants_ == 0)
        return;
    if (claims_[first_].how == rule::fallback)
        choose_level();
    if (claims_[first_].how == rule::unguided)
        choose_depth();
}

void grouping::object(dispute cause, std::size_t rank) {
    if (cause > objection_) {
        objection_ = cause;
        objector_ = rank;
    }
}

void grouping::check_agreement() {
    for (std::size_t rank = 0; rank < claims_.size(); ++rank) {
        const claim& own = claims_[rank];
        traits_ |= own.traits;
        if (own.how == rule::absent)
            continue;
        if (participants_++ == 0)
            first_ = rank;
        boot_ids_count_ = boot_ids_count_ && own.node.boot != 0;

        const claim& first = claims_[first_];
        if (own.how == rule::mistaken)
            object(dispute::mistake, rank);
        else if (own.how == rule::failed)
            object(dispute::failure, rank);
        else if (own.operation != first.operation)
            object(dispute::different_operations, rank);
        else if (own.how != first.how || (own.how != rule::by_set && own.subject != first.subject))
            object(dispute::different_subjects, rank);
    }
}

void grouping::choose_level() {
    const auto fits = [&](const claim& own) {
        return own.how == rule::absent || place_in(own, *level_) != nowhere;
    };
    for (std::size_t position = 0; (level_ = listed_resource(claims_[first_], position));
         ++position)
        if (std::all_of(claims_.begin(), claims_.end(), fits))
            return;
}

// Paths nest, so their common start ends at the smallest instance that holds every binding, and the
// next step of each is the largest instance inside it.
void grouping::choose_depth() {
    const claim* reference = nullptr;
    depth_ = claims_[first_].places.size();
    for (const claim& own : claims_) {
        if (own.how == rule::absent)
            continue;
        if (node_of(own) != node_of(claims_[first_])) {
            depth_ = 0;
            return;
        }
        if (own.places[0] == nowhere)
            continue;
        if (reference == nullptr)
            reference = &own;
        std::size_t common = 1;
        while (common < depth_ && own.places[common] == reference->places[common])
            ++common;
        depth_ = common;
    }
}

node_id grouping::node_of(const claim& own) const {
    return {own.node.name, boot_ids_count_ ? own.node.boot : 0};
}

place grouping::place_of(const claim& own) const {
    switch (own.how) {
    case rule::fallback:
        return level_ ? place_in(own, *level_) : nowhere;
    case rule::unguided:
        if (depth_ == 0)
            return 0;
        return depth_ < own.places.size() ? own.places[depth_] : nowhere;
    case rule::delegated:
        return 0;
    default:
        return own.places[0];
    }
}

std::optional<group_id> grouping::group_of(std::size_t rank) const noexcept {
    const claim& own = claims_[rank];
    const place where = place_of(own);
    if (objection_ != dispute::none || where == nowhere)
        return std::nullopt;
    return group_id{node_of(own), own.subject, where};
}

bool grouping::all_alone(std::span<scratch> room) const noexcept {
    const auto group = [&](scratch rank) { return group_of(static_cast<std::size_t>(rank)); };
    const auto together = [&](scratch left, scratch right) { return group(left) == group(right); };
    auto end = room.begin();
    for (int rank = 0; rank < static_cast<int>(claims_.size()); ++rank) {
        if (!group(rank))
            continue;
        // Where any ranks share a group, neighbours mostly do.
        if (end != room.begin() && together(end[-1], rank))
            return false;
        *end++ = rank;
    }
    std::sort(room.begin(), end,
              [&](scratch left, scratch right) { return group(left) < group(right); });
    return std::adjacent_find(room.begin(), end, together) == end;
}

std::span<int> grouping::members(std::size_t rank, std::span<scratch> room) const noexcept {
    // A key above its rank sorts as one number, without a cache miss in the claims at each step.
    const auto group = group_of(rank);
    auto end = room.begin();
    for (std::size_t other = 0; group && other < claims_.size(); ++other)
        if (group_of(other) == group)
            *end++ = scratch{claims_[other].key} << 32 | static_cast<scratch>(other);
    if (!std::is_sorted(room.begin(), end))
        std::sort(room.begin(), end);

    // The ranks overwrite entries that were already read.
    const std::span ranks(reinterpret_cast<int*>(room.data()),
                          static_cast<std::size_t>(end - room.begin()));
    for (std::size_t index = 0; index < ranks.size(); ++index) {
        const int member = static_cast<int>(room[index]);
        std::memcpy(&ranks[index], &member, sizeof member);
    }
    return ranks;
}

} // namespace hwsplit::opal
