// The MPI underneath. Only this pair of files knows how one differs from another.
#pragma once

#include <mpi.h>

#include <optional>
#include <string>
#include <string_view>

namespace hwsplit::ompi::base {

// The base's own definition of a PMPI_ name, which libhwsplit-mpi may hide; null if it has none.
void* find(const char* name) noexcept;

using split_type_function = int(MPI_Comm, int, int, MPI_Info, MPI_Comm*);
split_type_function* own_split_type() noexcept;

// Whether the base's own guided split knows this resource, given in lower case.
bool knows_resource(std::string_view value) noexcept;

// Whether MPI_Get_library_version's text is that of a release that has the built-for library's file
// name, but other features.
bool is_another_release(std::string_view version);

// The start of the name of a library that each release has its own of, if there is such a one.
const char* library_of_each_release() noexcept;

// Between MPI_Init and MPI_Finalize.
bool world_is_active() noexcept;

bool errors_are_fatal(MPI_Comm comm) noexcept;

// On MPICH, a communicator whose handler was never set says that its errors are fatal, but uses
// MPI_COMM_WORLD's handler. Only MPI_Comm_split passes a handler on there, set or unset.
bool comm_create_passes_handler_on() noexcept;

// Whether a child from another constructor would otherwise treat errors differently from `parent`.
bool must_set_handler_of_child(MPI_Comm parent) noexcept;

// Calls the handler that an error in one of the MPI's own functions would.
void call_handler(MPI_Comm comm, int code);

// The value of a key, if the info has it. Gives the MPI's error code.
int read_info(MPI_Info info, const char* key, std::optional<std::string>& value);

// Whether a communicator's first blocking collective across hosts takes as long as several splits.
bool first_blocking_collective_is_slow() noexcept;

bool can_create_info() noexcept;

// MPI_Info_c2f, at any time. Only if the MPI has Fortran handles.
int fortran_handle(MPI_Info info) noexcept;

} // namespace hwsplit::ompi::base
