// The Cartesian functions of <hwsplit.h>. Each clears its outputs first.
#pragma GCC visibility push(default)
#include <hwsplit.h>
#pragma GCC visibility pop

#include "ompi/runtime/error.hpp"
#include "ompi/topo/cart_create.hpp"
#include "ompi/topo/cart_traffic.hpp"

namespace ompi = hwsplit::ompi;

int hwsplit_cart_create(MPI_Comm comm, int ndims, int dims[], const int periods[],
                        const double mesh[], MPI_Comm* cart) {
    const auto store = [&](MPI_Comm made) {
        if (cart != nullptr)
            *cart = made;
    };
    store(MPI_COMM_NULL);
    return ompi::guarded(__func__, comm, [&] {
        store(ompi::create_cart(comm, ndims, dims, periods, mesh, cart).release());
    });
}

int hwsplit_cart_traffic(MPI_Comm cart, const char* resource, const double mesh[], double* total,
                         double* most) {
    const auto store = [&](const hwsplit::opal::cart::traffic& between) {
        if (total != nullptr)
            *total = between.total;
        if (most != nullptr)
            *most = between.most;
    };
    store({});
    return ompi::guarded(__func__, cart, [&] {
        store(ompi::traffic_of(cart, resource, mesh, total != nullptr ? most : nullptr));
    });
}
