#pragma once

#include "opal/placement/placement.hpp"

#include <mpi.h>

namespace hwsplit::ompi {

// Collective. Rank 0 gets the placement, and the others one without ranks.
opal::placement gather_placement(MPI_Comm comm);

} // namespace hwsplit::ompi
