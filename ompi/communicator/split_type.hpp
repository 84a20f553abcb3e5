// MPI_Comm_split_type.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

// The value of mpi_hw_resource_type that stands for MPI_COMM_TYPE_SHARED.
inline constexpr const char* shared_memory = "mpi_shared_memory";

// Throws unless the MPI's own split can be called.
void require_base_split();

// `destination` is only checked, so that a null one is an error on every rank.
owned_comm split_type(MPI_Comm comm, int type, int key, MPI_Info info, const void* destination);

} // namespace hwsplit::ompi
