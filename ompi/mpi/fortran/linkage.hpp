// Fortran's calling convention on Linux: a name in lower case with an underscore, arguments by
// address, and the lengths of strings last. An mpi_f08 handle is laid out as an integer one, so one
// function serves both, but its optional `ierror` may be null.
//
// The names end in _f90 and _f08, which only the modules lead to. A call without an interface could
// omit `ierror`, and would then pass garbage for it; this way it does not link.
#pragma once

#include "ompi/base/base.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarators.
#define FORTRAN_ALIAS(name, target)                                                                \
    extern "C" [[gnu::weak, gnu::visibility("default"), gnu::alias(#target)]] decltype(target) name;

#define FORTRAN_SUBROUTINE(name, parameters)                                                       \
    extern "C" [[gnu::visibility("default")]] void name##_f90_ parameters;                         \
    FORTRAN_ALIAS(name##_f08_, name##_f90_)                                                        \
    void name##_f90_ parameters
// NOLINTEND(bugprone-macro-parentheses)

namespace hwsplit::fortran {

inline void finish(MPI_Fint* ierror, int code) {
    if (ierror != nullptr)
        *ierror = code;
}

template <class Query>
void give_info(Query query, MPI_Fint* hw_info, MPI_Fint* ierror) {
    MPI_Info info = MPI_INFO_NULL;
    const int code = query(&info);
    *hw_info = ompi::base::fortran_handle(info);
    finish(ierror, code);
}

} // namespace hwsplit::fortran
