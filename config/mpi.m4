# HWSPLIT_MPI_HAS(VARIABLE, NAME): sets VARIABLE to 1 or 0. Open MPI's constants are enumerators.
AC_DEFUN([HWSPLIT_MPI_HAS], [
AC_CHECK_DECL([$2], [$1=1], [$1=0], [#include <mpi.h>])
AC_SUBST([$1])
])

# HWSPLIT_SPLIT_TYPE(NAME, ON_OPEN_MPI, ELSEWHERE): the base's value, or else the one that later
# releases of Open MPI, or the standard ABI, give it.
AC_DEFUN([HWSPLIT_SPLIT_TYPE], [
HWSPLIT_MPI_HAS([HAVE_$1], [MPI_COMM_TYPE_$1])
AS_IF([test $HAVE_$1 = 1], [AC_COMPUTE_INT([$1], [MPI_COMM_TYPE_$1], [#include <mpi.h>])],
      [test $mpi_vendor = openmpi], [$1=$2],
      [$1=$3])
AC_SUBST([$1])
])

# HWSPLIT_MPI: the MPI's flags, its version, and what it lacks.
AC_DEFUN([HWSPLIT_MPI], [
HWSPLIT_SORT_FLAGS([MPI], [$mpi_command])
MPI_CPPFLAGS="$MPI_CPPFLAGS -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX"
HWSPLIT_SAVE_FLAGS
CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS" LIBS="$MPI_LIBS $LIBS"

AC_MSG_CHECKING([whether an MPI program links])
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <mpi.h>], [return PMPI_Init(0, 0);])],
    [AC_MSG_RESULT([yes])
     MPI_LIBRARY=`HWSPLIT_LOADED([libmpi], [./conftest$EXEEXT])`
     mpi_hwloc=`HWSPLIT_LOADED([libhwloc\.so], [./conftest$EXEEXT])`],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([cannot link an MPI program with the flags of $MPICC; config.log has the message.
Install the MPI's development files (Debian: libopenmpi-dev or libmpich-dev), or pass MPICC=PATH.])])
AC_SUBST([MPI_LIBRARY])

AC_MSG_CHECKING([which MPI this is])
AC_LANG_CONFTEST([AC_LANG_SOURCE([[
#include <mpi.h>
standard: MPI_VERSION . MPI_SUBVERSION
#if defined(MPI_ABI_VERSION) && !defined(MPICH_VERSION) && !defined(OPEN_MPI)
vendor: abi MPI_ABI_VERSION
#elif defined(OPEN_MPI)
vendor: openmpi OMPI_MAJOR_VERSION . OMPI_MINOR_VERSION . OMPI_RELEASE_VERSION
#elif defined(MPICH_VERSION)
vendor: mpich MPICH_VERSION
#else
vendor: other
#endif]])])
$CXX -E -P $CPPFLAGS conftest.$ac_ext >conftest.out 2>&AS_MESSAGE_LOG_FD
mpi_standard=`sed -n 's/^standard://p' conftest.out | tr -d ' '`
mpi_vendor=`sed -n 's/^vendor: *\([[a-z]]*\).*/\1/p' conftest.out`
mpi_version=`sed -n 's/^vendor: *[[a-z]]*//p' conftest.out | tr -d ' "'`
AS_CASE([$mpi_vendor],
    [openmpi], [BASE_NAME="Open MPI $mpi_version"],
    [mpich], [BASE_NAME="MPICH $mpi_version"],
    [abi], [BASE_NAME="the standard MPI ABI $mpi_version"],
    [BASE_NAME="an MPI $mpi_standard"])
AC_MSG_RESULT([$BASE_NAME])
AC_SUBST([BASE_NAME])
AX_COMPARE_VERSION([$mpi_standard], [lt], [3.1],
    [AC_MSG_ERROR([found $BASE_NAME, which implements MPI $mpi_standard, but hwsplit needs MPI 3.1 or later.
Install a newer one (Debian: libopenmpi-dev or libmpich-dev) and pass its wrapper as MPICC=PATH.])])
AS_CASE([$mpi_vendor-$mpi_version],
    [openmpi-4.1.* | openmpi-5.* | mpich-4.* | mpich-5.* | abi-1], [mpi_notice=],
    [mpi_notice=" (not tested with hwsplit: run make check)"
     AC_MSG_NOTICE([$BASE_NAME has not been tested with hwsplit; run make check])])

HWSPLIT_SPLIT_TYPE([HW_UNGUIDED], [12], [222])
HWSPLIT_SPLIT_TYPE([HW_GUIDED], [13], [223])
HWSPLIT_SPLIT_TYPE([RESOURCE_GUIDED], [14], [224])
HWSPLIT_MPI_HAS([HAVE_QUERY], [MPI_Get_hw_resource_info])
HWSPLIT_MPI_HAS([HAVE_INFO_GET_STRING], [MPI_Info_get_string])
HWSPLIT_MPI_HAS([HAVE_SESSIONS], [MPI_Session_init])
HWSPLIT_MPI_HAS([HAVE_FORTRAN_HANDLES], [MPI_Info_c2f])
AM_CONDITIONAL([FORTRAN_HANDLES], [test $HAVE_FORTRAN_HANDLES = 1])
AC_DEFINE_UNQUOTED([BASE_HAS_FORTRAN_HANDLES], [$HAVE_FORTRAN_HANDLES],
    [Whether the MPI converts handles for Fortran.])
AC_DEFINE_UNQUOTED([BASE_HAS_HW_GUIDED], [$HAVE_HW_GUIDED], [Whether the MPI has a guided split.])
AC_DEFINE_UNQUOTED([BASE_HAS_INFO_GET_STRING], [$HAVE_INFO_GET_STRING],
    [Whether the MPI has MPI_Info_get_string.])
AC_DEFINE_UNQUOTED([BASE_HAS_SESSIONS], [$HAVE_SESSIONS], [Whether the MPI has sessions.])
HWSPLIT_RESTORE_FLAGS
])
