// The functions of libhwsplit-mpi that the MPI's header may not declare.
#pragma once

#include <mpi.h>

// NOLINTBEGIN(*-redundant-declaration)
extern "C" {
[[gnu::visibility("default")]] int PMPI_Get_hw_resource_info(MPI_Info* hw_info);
[[gnu::visibility("default")]] int PMPI_Info_get_string(MPI_Info info, const char* key, int* buflen,
                                                        char* value, int* flag);
}
// NOLINTEND(*-redundant-declaration)
