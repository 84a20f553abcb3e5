// MPI_Cart_create of libhwsplit-mpi, which honours `reorder` if HWSPLIT_REORDER says so.
#include "ompi/mpi/c/interposition.hpp"
#include "opal/cart/grid.hpp"
#include "opal/system/environment.hpp"
#include "opal/text/text.hpp"

#include <hwsplit.h>

#include <algorithm>

namespace {

namespace opal = hwsplit::opal;

bool reordering_is_on() {
    const std::string_view setting = opal::trimmed(opal::environment("HWSPLIT_REORDER"));
    const std::array words{"1", "true", "yes", "on"};
    return std::ranges::any_of(
        words, [&](const char* word) { return opal::equal_but_for_case(setting, word); });
}

// Any other grid goes straight to the MPI, which makes it or reports the mistake in its own way.
bool can_be_mapped(MPI_Comm comm, int ndims, const int* dims, const int* periods) {
    int is_inter = 0;
    int room = 0;
    if (ndims < 1 || ndims > opal::cart::max_dimensions || dims == nullptr || periods == nullptr ||
        comm == MPI_COMM_NULL || PMPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS ||
        is_inter != 0 || PMPI_Comm_size(comm, &room) != MPI_SUCCESS)
        return false;
    for (int axis = 0; axis < ndims && room > 0; ++axis)
        room = dims[axis] > 0 ? room / dims[axis] : 0;
    return room > 0;
}

constexpr unsigned all_ask = 1;
constexpr unsigned rank_0_allows = 2;

// Collective, whatever `reorder` is, so that no rank waits for one that passed another value.
int agree_to_reorder(MPI_Comm comm, int reorder, unsigned* agreed) {
    int rank = 0;
    MPI_Request pending = MPI_REQUEST_NULL;
    PMPI_Comm_rank(comm, &rank);
    *agreed = (reorder != 0 ? all_ask : 0) | (rank != 0 || reordering_is_on() ? rank_0_allows : 0);
    const int code =
        PMPI_Iallreduce(MPI_IN_PLACE, agreed, 1, MPI_UNSIGNED, MPI_BAND, comm, &pending);
    return code != MPI_SUCCESS ? code : PMPI_Wait(&pending, MPI_STATUS_IGNORE);
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int PMPI_Cart_create(MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder,
                     MPI_Comm* cart) {
    if (cart != nullptr && can_be_mapped(comm, ndims, dims, periods)) {
        unsigned agreed = 0;
        if (const int code = agree_to_reorder(comm, reorder, &agreed); code != MPI_SUCCESS)
            return code;
        // MPICH's own hangs if only some ranks ask.
        if ((agreed & all_ask) == 0)
            reorder = 0;
        if (agreed == (all_ask | rank_0_allows)) {
            opal::cart::point given;
            std::copy_n(dims, ndims, given.begin());
            return hwsplit_cart_create(comm, ndims, given.values.data(), periods, nullptr, cart);
        }
    }
    static auto* const own = hwsplit::layer::base_function<decltype(PMPI_Cart_create)>(__func__);
    return own != nullptr ? own(comm, ndims, dims, periods, reorder, cart) : MPI_ERR_OTHER;
}
[[gnu::weak, gnu::alias("PMPI_Cart_create")]] int MPI_Cart_create(MPI_Comm, int, const int[],
                                                                  const int[], int, MPI_Comm*);

} // extern "C"
#pragma GCC visibility pop
