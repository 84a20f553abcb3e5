// Cartesian communicators whose order follows the hardware.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

// Collective. Writes to `dims` only on success. `destination` is checked for null, so that all
// ranks learn of that mistake.
owned_comm create_cart(MPI_Comm comm, int ndims, int* dims, const int* periods, const double* mesh,
                       const void* destination);

} // namespace hwsplit::ompi
