// Communicators and numbers that reach across the groups of an earlier split.
#pragma once

#include "ompi/info/resource_info.hpp"
#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

// `destination` is only checked, so that a null one is an error on every rank.
owned_comm leaders_of(MPI_Comm comm, MPI_Comm local, const void* destination);
owned_comm peers_of(MPI_Comm comm, MPI_Comm local, const void* destination);
position index_of_group(MPI_Comm comm, MPI_Comm local, const void* destination);

} // namespace hwsplit::ompi
