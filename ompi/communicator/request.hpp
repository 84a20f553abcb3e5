// What one rank brings to a collective call. Preparing it is local, and is all that can fail alone.
#pragma once

#include "ompi/base/base.hpp"
#include "ompi/runtime/error.hpp"
#include "ompi/runtime/handles.hpp"
#include "opal/grouping/claim.hpp"

#include <limits>
#include <string>

namespace hwsplit::ompi {

// The calls other than MPI_Comm_split_type, numbered apart from its split types.
enum operation : int {
    fallback_split = std::numeric_limits<int>::min(),
    join_leaders,
    join_peers,
    number_groups,
    assign_device,
    gather_report
};

struct request {
    opal::claim claim = opal::bare_claim(opal::rule::absent);
    // Thrown once the other ranks know of it.
    std::exception_ptr fault;
    owned_info hints;
    // Why the rank may get no communicator, to follow "rank 3 ". Only if verbose.
    std::string excuse;

    // For a delegated claim: the base's split type, and the info that goes with it.
    int base_type = MPI_UNDEFINED;
    MPI_Info base_info = MPI_INFO_NULL;
    owned_info own_base_info;
};

// Runs `fill` on a new request. If it throws, the claim tells the other ranks so.
template <class Fill>
request prepare(int operation, int key, Fill fill) noexcept {
    request result;
    try {
        fill(result);
    } catch (...) {
        result.fault = std::current_exception();
        const int code = code_of(result.fault);
        const bool mistake = code == MPI_ERR_ARG || code == MPI_ERR_COMM;
        result.claim = opal::bare_claim(mistake ? opal::rule::mistaken : opal::rule::failed,
                                        static_cast<std::uint64_t>(code));
    }
    result.claim.operation = operation;
    result.claim.key = key;
    if (result.hints)
        result.claim.traits |= opal::hinted;
    if (!base::self_can_stand_in())
        result.claim.traits |= opal::needs_company;
    return result;
}

std::string processor_name();
opal::node_id own_node();

} // namespace hwsplit::ompi
