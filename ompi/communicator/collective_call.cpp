#include "ompi/communicator/collective_call.hpp"

#include "ompi/base/base.hpp"
#include "ompi/communicator/construct.hpp"
#include "ompi/communicator/shared_discovery.hpp"
#include "ompi/runtime/verbose.hpp"
#include "opal/grouping/explanation.hpp"

#include <hwsplit/config.h>

namespace hwsplit::ompi {

using opal::split_rule;

namespace {

std::string rank_in_words(const opal::agreement::ranked_record& one) {
    return "rank " + std::to_string(one.rank);
}

opal::split_record record_of_fault(const std::exception_ptr& fault) {
    const int code = code_of(fault);
    const bool bad_argument = code == MPI_ERR_ARG || code == MPI_ERR_COMM;
    auto record = opal::blank_record(bad_argument ? split_rule::bad_argument : split_rule::failed);
    record.error_code = code;
    return record;
}

} // namespace

void call_input::locate_in(opal::resource wanted) {
    if (opal::is_network(wanted))
        needs_network = true;
    else if (wanted != opal::resource::machine)
        needs_binding = true;
}

// Makes this rank's record. The MPI's own split, and a rank that takes no part, need no location.
void collective_call::locate(bool may_discover) {
    if (input_.rule == split_rule::undefined || input_.rule == split_rule::delegated) {
        own_ = opal::blank_record(input_.rule);
    } else {
        const bool waits = input_.needs_binding && !may_discover && opal::needs_discovery();
        if (input_.needs_binding && !waits)
            seen_ = opal::observe(input_.extent);
        where_ = {opal::this_node(),
                  input_.needs_network ? opal::this_network_location() : opal::network_location(),
                  seen_};
        own_ = opal::record_of(input_.rule, where_, input_.type);
        own_.flags = waits ? opal::lacks_topology : 0;
    }
    own_.key = input_.key;
    own_.argument = input_.argument;
    own_.flags |= input_.flags;
    if (input_.hints)
        own_.flags |= opal::has_hints;
}

void collective_call::agree() {
    const auto exchange = [&](bool may_discover) {
        if (!fault_)
            fault_ = failure_of([&] { locate(may_discover); });
        if (fault_)
            own_ = record_of_fault(fault_);
        own_.operation = static_cast<std::uint8_t>(call_);
        agreed_ = exchange_.run(own_);
        throw_if_any_erred();
    };
    exchange(parent_.size() == 1);
    if (!agreed_.any_has(opal::lacks_topology))
        return;
    std::optional<opal::group_id> node;
    if ((own_.flags & opal::lacks_topology) != 0)
        node = {agreed_.node_of(own_.node)};
    if (const owned_comm waiting = split_by_id(parent_.intra(), node, 0))
        discover_once_for(waiting.get());
    exchange(true);
}

void collective_call::throw_if_any_erred() const {
    if (fault_)
        std::rethrow_exception(fault_);
    const auto& cause = agreed_.cause();
    switch (agreed_.gravest_conflict()) {
    case opal::conflict::different_releases:
        throw mpi_error(MPI_ERR_OTHER,
                        "this rank has hwsplit " HWSPLIT_VERSION ", and another has a release that "
                        "cannot work with it; give all ranks the same one");
    case opal::conflict::bad_argument:
        throw mpi_error(cause.record.error_code, rank_in_words(cause) + " passed a bad argument");
    case opal::conflict::failure:
        throw mpi_error(cause.record.error_code, rank_in_words(cause) + " could not take part");
    case opal::conflict::different_operations:
        throw mpi_error(MPI_ERR_ARG, rank_in_words(agreed_.first()) + " and " +
                                         rank_in_words(cause) +
                                         " passed different split types, or made different calls");
    default:
        break;
    }
}

void collective_call::require_equal_arguments(const char* what) const {
    if (agreed_.gravest_conflict() == opal::conflict::different_arguments)
        throw mpi_error(MPI_ERR_ARG, rank_in_words(agreed_.first()) + " and " +
                                         rank_in_words(agreed_.cause()) + " passed different " +
                                         what);
}

owned_comm collective_call::construct() const {
    const opal::grouping rules = groups();
    if (const auto type = rules.level(); type && opal::is_network(*type))
        return split_by_id(parent_.intra(), opal::network_group(where_, *type), own_.key);
    if (records().empty())
        return split_by_id(parent_.intra(), rules.group_of(parent_.rank(), own_), own_.key);
    return create_from_ranks(parent_.intra(),
                             rules.members(parent_.rank(), records(), exchange_.room()), own_.key);
}

owned_comm collective_call::split() const {
    if (agreed_.gravest_conflict() != opal::conflict::none || agreed_.participants() == 0)
        return {};
    return agreed_.first().record.rule == split_rule::delegated ? split_by_base()
                                                                : finish(construct());
}

// The base never sees the ranks that passed MPI_UNDEFINED: beside them, Open MPI 5 can hang.
owned_comm collective_call::split_by_base() const {
    owned_comm participants;
    if (agreed_.participants() < parent_.size()) {
        participants = construct();
        if (!participants)
            return {};
    }
    owned_comm group;
    group.make([&](MPI_Comm* made) {
        check_handled(base::own_split_type()(participants ? participants.get() : parent_.intra(),
                                             input_.base_type, own_.key, input_.base_info, made));
    });
    return finish(std::move(group));
}

owned_comm collective_call::finish(owned_comm group) const {
    if (!group) {
        if (own_.rule != split_rule::undefined)
            explain(parent_.get(), [&] { return null_reason(); });
        return group;
    }
    if (parent_.is_inter() && !(group = parent_.separate_sides(group))) {
        explain(parent_.get(), [] {
            return "is in a group that has no rank from the other side of the inter-communicator";
        });
        return group;
    }
    // Setting hints is collective, so if one rank has some, the others set none.
    if (agreed_.any_has(opal::has_hints)) {
        owned_info none;
        if (!input_.hints)
            check(PMPI_Info_create(none.out()));
        check_handled(PMPI_Comm_set_info(group.get(), (input_.hints ? input_.hints : none).get()));
    }
    return group;
}

// Empty if the rank was to get none.
std::string collective_call::null_reason() const {
    if (!input_.null_reason.empty())
        return input_.null_reason;
    if (input_.rule == split_rule::delegated)
        return "got MPI_COMM_NULL from the MPI's own split";
    if (input_.rule == split_rule::unguided)
        return opal::why_no_smaller_group(seen_);
    const opal::resource type = input_.list.empty() ? input_.type : input_.list.back();
    if (!where_.instance_of(type))
        return opal::why_outside(seen_, type);
    return input_.list.empty() ? ""
                               : "gets no group, since other ranks are in none of the resources; "
                                 "end the list with Machine";
}

} // namespace hwsplit::ompi
