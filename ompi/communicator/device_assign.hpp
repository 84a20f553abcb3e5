// One device for each rank.
#pragma once

#include "ompi/runtime/handles.hpp"

namespace hwsplit::ompi {

struct device_choice {
    int position = MPI_UNDEFINED;
    owned_comm sharers;
};

// `destination` is only checked, so that a null one is an error on every rank.
device_choice choose_device(MPI_Comm comm, int count, const char* const* names,
                            const void* destination);

} // namespace hwsplit::ompi
