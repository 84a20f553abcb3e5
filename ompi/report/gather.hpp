#pragma once

#include "opal/placement/placement.hpp"

#include <mpi.h>

#include <functional>

namespace hwsplit::ompi {

// Collective. Rank 0 gets the placement, and the others one without ranks. For a real program,
// `observe` tells what this rank has done; it is called before any message is waited for.
opal::placement gather_placement(MPI_Comm comm,
                                 const std::function<opal::activity()>& observe = nullptr);

} // namespace hwsplit::ompi
