// A split by the first of several resources that every rank is in.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

// `destination` is only checked, so that a null one is an error on every rank.
owned_comm split_with_fallback(MPI_Comm comm, const char* resources, int key,
                               const void* destination);

} // namespace hwsplit::ompi
