// A rank's share of a resource.
#pragma once

#include <mpi.h>

namespace hwsplit::ompi {

// `destination` is only checked, so that a null one is an error on every rank.
int share_of(MPI_Comm comm, const char* resource, const void* destination);

} // namespace hwsplit::ompi
