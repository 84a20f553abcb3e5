// The course of every collective call. docs/internals.md explains it.
#pragma once

#include "ompi/communicator/parent.hpp"
#include "ompi/communicator/record_exchange.hpp"
#include "ompi/runtime/error.hpp"
#include "opal/grouping/grouping.hpp"

#include <string>
#include <vector>

namespace hwsplit::ompi {

enum class operation : std::uint8_t {
    // MPI_Comm_split_type: with one of the MPI's own types or MPI_UNDEFINED, and with each of ours.
    base_split,
    hw_guided,
    resource_guided,
    hw_unguided,
    comm_split,
    comm_descend,
    comm_leaders,
    comm_peers,
    comm_index,
    device_assign,
    share,
    win_allocate_shared,
    cart_create,
    cart_traffic,
    report
};

// What a rank brings to a call. As it starts out, it splits by node.
struct call_input {
    opal::split_rule rule = opal::split_rule::guided;
    // With `guided` and `by_set`.
    opal::resource type = opal::resource::machine;
    // With `first_fitting`.
    std::vector<opal::resource> list;
    int key = 0;
    // As in opal::split_record.
    std::uint64_t argument = 0;
    std::uint8_t flags = 0;

    // What to read of the rank's location, beyond its node.
    bool needs_binding = false;
    bool needs_network = false;
    opal::scope extent = opal::scope::process;
    // Reads whichever tells the instance of `wanted`.
    void locate_in(opal::resource wanted);

    owned_info hints;
    // With `delegated`: the MPI's split type, and the info that goes with it.
    int base_type = MPI_COMM_TYPE_SHARED;
    MPI_Info base_info = MPI_INFO_NULL;

    // Why the rank would get no group, to follow "rank 3 ", if the reason is not its location.
    std::string null_reason;
};

class collective_call {
public:
    // Collective. `prepare(call_input&)` does the rank's local work. If it throws on any rank, or
    // if the ranks made different calls, this throws on all.
    template <class Prepare>
    collective_call(const parent_comm& parent, operation call, Prepare prepare)
        : parent_(parent), exchange_(parent.intra(), parent.rank(), parent.size()), call_(call),
          fault_(failure_of([&] { prepare(input_); })) {
        agree();
    }

    const opal::agreement& agreed() const { return agreed_; }
    // Throws MPI_ERR_ARG on every rank if their arguments differ. `what` follows "different".
    void require_equal_arguments(const char* what) const;

    // Of this rank, as far as the input asked.
    const opal::location& where() const { return where_; }
    const opal::observation& seen() const { return seen_; }
    // Every rank's record, unless the parent is large.
    std::span<const opal::split_record> records() const { return exchange_.records(); }

    // The resource that a guided or a first-fitting split is by, if any.
    std::optional<opal::resource> level() const { return groups().level(); }

    // Collective. This rank's group as a child of the parent, or else null. All get null if their
    // arguments differ.
    owned_comm split() const;
    // Collective. As split(), but by the MPI's own split of `base_type`, whatever the rule.
    owned_comm split_by_base() const;

private:
    opal::grouping groups() const { return opal::grouping(agreed_, input_.list); }
    void agree();
    void locate(bool may_discover);
    void throw_if_any_erred() const;
    owned_comm construct() const;
    owned_comm finish(owned_comm group) const;
    std::string null_reason() const;

    const parent_comm& parent_;
    record_exchange exchange_;
    operation call_;
    call_input input_;
    std::exception_ptr fault_;
    opal::observation seen_;
    opal::location where_;
    opal::split_record own_{};
    opal::agreement agreed_;
};

} // namespace hwsplit::ompi
