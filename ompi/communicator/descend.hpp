// One step down the hierarchy, which loses no rank.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

// `destination` is only checked, so that a null one is an error on every rank.
owned_comm descend(MPI_Comm comm, int key, const void* destination);

} // namespace hwsplit::ompi
