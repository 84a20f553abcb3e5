// The traffic of any Cartesian communicator between the instances of a resource.
#pragma once

#include "opal/cart/grid.hpp"

#include <mpi.h>

namespace hwsplit::ompi {

// Collective. A rank in no instance counts as an instance of its own. `destinations` is checked for
// null, so that all ranks learn of that mistake.
opal::cart::traffic traffic_of(MPI_Comm cart, const char* resource, const double* mesh,
                               const void* destinations);

} // namespace hwsplit::ompi
