// One table for each group, in memory that all of its ranks can map.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

// All null if no resource fits.
struct shared_table {
    owned_comm group;
    MPI_Win window = MPI_WIN_NULL;
    void* base = nullptr;
};

// `destination` is only checked, so that a null one is an error on every rank.
shared_table allocate_shared_table(MPI_Comm comm, const char* resources, MPI_Aint bytes,
                                   const void* destination);

} // namespace hwsplit::ompi
