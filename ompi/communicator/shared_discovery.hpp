#pragma once

#include <mpi.h>

namespace hwsplit::ompi {

// Collective over ranks of one node that have no topology yet. Rank 0 discovers it, and the others
// take its copy. A rank that this leaves without one can still discover its own.
void discover_once_for(MPI_Comm node);

} // namespace hwsplit::ompi
