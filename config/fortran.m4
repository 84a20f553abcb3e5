# HWSPLIT_FORTRAN: the modules. Each of the MPI's three Fortran interfaces may be unusable alone,
# since a module file suits only some compilers.
AC_DEFUN([HWSPLIT_FORTRAN], [
AC_ARG_ENABLE([fortran], [AS_HELP_STRING([--enable-fortran], [build the Fortran modules (auto)])],
    [], [enable_fortran=auto])
AC_ARG_VAR([FCFLAGS], [flags for MPIFC])
fortran_links() {
    printf '%s\n' 'program conftest' "[$]@" 'end program' >conftest.f90
    $MPIFC $FCFLAGS conftest.f90 -o conftest$EXEEXT >&AS_MESSAGE_LOG_FD 2>&1
}
fortran_interfaces= f90_lacks= f08_lacks=
HWSPLIT_OPTIONAL([fortran], [WITH_FORTRAN], [$enable_fortran], [
    AC_MSG_CHECKING([which Fortran interfaces $MPIFC has])
    AS_IF([test $HAVE_FORTRAN_HANDLES = 0],
        [problem="$BASE_NAME has no Fortran handles"],
        [! fortran_links "include 'mpif.h'" 'call MPI_Init(i)'],
        [problem="$MPIFC cannot build an MPI program (Debian: gfortran)"],
        [test -n "$MPI_LIBRARY" && ! ldd ./conftest$EXEEXT | sed -n 's|.* => \(/.*\) (0x.*|\1|p' |
            xargs -r readlink -f | grep -qxF "$MPI_LIBRARY" && ! ldd ./conftest$EXEEXT | grep -q 'not found'],
        [problem="$MPIFC belongs to another MPI than $MPICC"],
        [fortran_interfaces=mpif.h
         fortran_links 'use mpi' 'call MPI_Init(i)' && fortran_interfaces="$fortran_interfaces mpi"
         fortran_links 'use mpi_f08' 'call MPI_Init()' &&
            fortran_interfaces="$fortran_interfaces mpi_f08"])
    AC_MSG_RESULT([${fortran_interfaces:-none}])])

AS_IF([test $have_fortran = yes], [
    fortran_summary="yes, for $fortran_interfaces"
    for name in MPI_COMM_TYPE_HW_UNGUIDED MPI_COMM_TYPE_HW_GUIDED MPI_COMM_TYPE_RESOURCE_GUIDED \
        MPI_Get_hw_resource_info; do
        fortran_links "use mpi, only: $name" ||
            fortran_links 'implicit none' "include 'mpif.h'" "print *, $name" ||
            f90_lacks="$f90_lacks -DLACKS_$name"
        fortran_links "use mpi_f08, only: $name" || f08_lacks="$f08_lacks -DLACKS_$name"
    done
    AS_IF([test $HAVE_INFO_GET_STRING = 0], [
        f90_lacks="$f90_lacks -DLACKS_MPI_Info_get_string"
        f08_lacks="$f08_lacks -DLACKS_MPI_Info_get_string"])])
AC_SUBST([fortran_interfaces])
AC_SUBST([F90_LACKS], [$f90_lacks])
AC_SUBST([F08_LACKS], [$f08_lacks])
AM_CONDITIONAL([WITH_F08], [echo "$fortran_interfaces" | grep -q mpi_f08])

# A module can stand in for one of the same name only if, as gfortran's, its file needs no other.
fortran_overlay=no
AS_IF([test -n "$f08_lacks" && test "$enable_shared" = yes && mkdir conftest.overlay], [
    AC_MSG_CHECKING([whether a module can extend mpi_f08])
    cp "$srcdir/ompi/mpi/fortran/overlay.F90" conftest.overlay
    AS_IF([(cd conftest.overlay && $MPIFC $FCFLAGS -DBASE -c overlay.F90 &&
            $MPIFC $FCFLAGS -c overlay.F90 && rm hwsplit_base_f08.mod &&
            fortran_links 'use mpi_f08' 'call MPI_Init()') >&AS_MESSAGE_LOG_FD 2>&1],
        [fortran_overlay=yes])
    rm -rf conftest.overlay
    AC_MSG_RESULT([$fortran_overlay])])
AM_CONDITIONAL([WITH_F08_OVERLAY], [test $fortran_overlay = yes])
AC_DEFINE_UNQUOTED([BASE_HAS_QUERY], [$HAVE_QUERY], [Whether the MPI has MPI_Get_hw_resource_info.])
])
