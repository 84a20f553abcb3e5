// How the functions of libhwsplit-mpi reach those of the MPI that they replace.
#pragma once

namespace hwsplit::layer {

// Null if the MPI lacks the name. In this library, use it in place of base::find, which gives the
// layer's own function when the MPI was loaded first.
void* find_in_base(const char* name) noexcept;

template <class Function>
Function* base_function(const char* name) noexcept {
    return reinterpret_cast<Function*>(find_in_base(name));
}

// The start of this library's file name.
inline constexpr const char* library_stem = "libhwsplit-mpi.so";

} // namespace hwsplit::layer
