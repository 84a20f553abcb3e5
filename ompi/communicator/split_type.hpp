// MPI_Comm_split_type.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

// `destination` is only checked, so that a null one is an error on every rank.
owned_comm split_type(MPI_Comm comm, int type, int key, MPI_Info info, const void* destination);

} // namespace hwsplit::ompi
