// The local questions: which resources is this process in, and in which of their instances?
#pragma once

#include "ompi/runtime/handles.hpp"

#include <string_view>

namespace hwsplit::ompi {

owned_info resource_info();

struct position {
    int index = MPI_UNDEFINED;
    int count = 0;
};

position locate(std::string_view resource);

struct description {
    int os_index = MPI_UNDEFINED;
    long long bytes = 0;
};

description describe(std::string_view resource);

} // namespace hwsplit::ompi
