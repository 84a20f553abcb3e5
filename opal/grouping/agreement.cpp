#include "opal/grouping/agreement.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

using ranked_record = agreement::ranked_record;

bool same_operation(const split_record& left, const split_record& right) {
    return left.operation == right.operation;
}

bool same_arguments(const split_record& left, const split_record& right) {
    return left.rule == right.rule &&
           (left.rule == split_rule::by_set ||
            (left.resource_index == right.resource_index && left.argument == right.argument));
}

void keep_lower(ranked_record& kept, const ranked_record& other) {
    if (other.rank < kept.rank)
        kept = other;
}

bool exists(const ranked_record& one) {
    return one.rank != ranked_record::nobody;
}

} // namespace

agreement::agreement(std::span<const split_record> records, int first_rank) noexcept {
    for (const split_record& record : records)
        add(first_rank++, record);
}

// As merging the agreement of one later rank, without making that.
void agreement::add(int rank, const split_record& record) {
    releases_differ_ = releases_differ_ || record.protocol != protocol_;
    if (releases_differ_)
        return;
    flags_ |= record.flags;
    if (record.rule == split_rule::undefined)
        return;
    if (participants_++ == 0) {
        first_ = {rank, record};
        in_all_ = record;
    }
    if (record.rule == split_rule::bad_argument || record.rule == split_rule::failed)
        note_error({rank, record});
    if (!same_operation(first_.record, record))
        keep_lower(other_operation_, {rank, record});
    if (!same_arguments(first_.record, record))
        keep_lower(other_arguments_, {rank, record});
    known_network_ |= record.known_network;
    lacks_boot_id_ = lacks_boot_id_ || record.node.boot == 0;
    add_place(record.node, record, record.instances.size());
}

void agreement::merge(const agreement& other) noexcept {
    releases_differ_ = releases_differ_ || other.protocol_ != protocol_ || other.releases_differ_;
    if (releases_differ_)
        return;
    if (other.first_.rank < first_.rank) {
        const agreement later = *this;
        *this = other;
        merge(later);
        return;
    }
    flags_ |= other.flags_;
    if (other.participants_ == 0)
        return;
    participants_ += other.participants_;
    note_error(other.error_);
    const split_record& theirs = other.first_.record;
    keep_lower(other_operation_,
               same_operation(first_.record, theirs) ? other.other_operation_ : other.first_);
    keep_lower(other_arguments_,
               same_arguments(first_.record, theirs) ? other.other_arguments_ : other.first_);
    known_network_ |= other.known_network_;
    lacks_boot_id_ = lacks_boot_id_ || other.lacks_boot_id_;
    names_differ_ = names_differ_ || other.names_differ_;
    boot_ids_differ_ = boot_ids_differ_ || other.boot_ids_differ_;
    add_place(theirs.node, other.in_all_, other.common_steps_);
}

void agreement::note_error(const ranked_record& other) {
    if (exists(other) && (!exists(error_) || std::pair(other.record.rule, other.rank) <
                                                 std::pair(error_.record.rule, error_.rank)))
        error_ = other;
}

void agreement::add_place(node_id node, const split_record& in_all, std::size_t common_steps) {
    names_differ_ = names_differ_ || node.name != first_.record.node.name;
    boot_ids_differ_ = boot_ids_differ_ || node.boot != first_.record.node.boot;
    in_all_.known_network &= in_all.known_network;
    instance_ids& ours = in_all_.instances;
    const instance_ids& theirs = in_all.instances;
    if (first_.record.rule != split_rule::unguided) {
        // `no_instance` is the greatest id.
        for (std::size_t type = 0; type < ours.size(); ++type)
            ours[type] = std::max(ours[type], theirs[type]);
    } else if (theirs[0] != no_instance) {
        // A rank whose binding is unknown has no path, and constrains nobody.
        if (ours[0] == no_instance)
            ours = theirs;
        const auto parting = std::mismatch(ours.begin() + 1, ours.end(), theirs.begin() + 1).first;
        common_steps_ = std::min(
            {common_steps_, common_steps, static_cast<std::size_t>(parting - ours.begin())});
    }
}

conflict agreement::gravest_conflict() const {
    if (releases_differ_)
        return conflict::different_releases;
    if (exists(error_))
        return error_.record.rule == split_rule::failed ? conflict::failure
                                                        : conflict::bad_argument;
    if (exists(other_operation_))
        return conflict::different_operations;
    return exists(other_arguments_) ? conflict::different_arguments : conflict::none;
}

const ranked_record& agreement::cause() const {
    if (exists(error_))
        return error_;
    return exists(other_operation_) ? other_operation_ : other_arguments_;
}

// Paths nest, so their common start ends at the smallest instance that holds every binding, and the
// next step of each is the largest instance inside it.
std::size_t agreement::parting_depth() const {
    return names_differ_ || (boot_ids_differ_ && !lacks_boot_id_) ? 0 : common_steps_;
}

} // namespace hwsplit::opal
