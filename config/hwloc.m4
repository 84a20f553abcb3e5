# HWSPLIT_HWLOC: hwloc 2, from 2.1 on. If the MPI loads a shared hwloc, it must be that one: all
# releases export the same names, and a process uses the first that it finds.
AC_DEFUN([HWSPLIT_HWLOC], [
AC_ARG_WITH([hwloc],
    [AS_HELP_STRING([--with-hwloc=DIR], [the prefix of hwloc (by default, the MPI's own)])])
hwloc_advice="Install it (Debian: libhwloc-dev; enterprise Linux: hwloc-devel), or pass --with-hwloc=DIR."
AS_CASE([${with_hwloc:-yes}],
    [no], [AC_MSG_ERROR([hwsplit cannot be built without hwloc.])],
    [yes], [
        hwloc_libdir=${mpi_hwloc%/*}
        AS_IF([test -n "$mpi_hwloc" && test -f "${hwloc_libdir%/*}/include/hwloc.h"],
            [hwloc_flags="-I${hwloc_libdir%/*}/include -L$hwloc_libdir -lhwloc"],
            [hwloc_flags=`$PKG_CONFIG --cflags --libs hwloc 2>&AS_MESSAGE_LOG_FD` ||
                hwloc_flags=-lhwloc])],
    [AS_IF([test -f "$with_hwloc/include/hwloc.h"], [],
        [AC_MSG_ERROR([found no $with_hwloc/include/hwloc.h, but hwsplit needs hwloc 2.1 or later.
$hwloc_advice])])
     hwloc_libdir=$with_hwloc/lib
     AS_IF([test -f "$with_hwloc/lib64/libhwloc.so"], [hwloc_libdir=$with_hwloc/lib64])
     hwloc_flags="-I$with_hwloc/include -L$hwloc_libdir -lhwloc"])
HWSPLIT_SORT_FLAGS([HWLOC], [$hwloc_flags])

HWSPLIT_SAVE_FLAGS
CPPFLAGS="$CPPFLAGS $HWLOC_CPPFLAGS" LIBS="$HWLOC_LIBS $LIBS"
AC_MSG_CHECKING([for hwloc])
AC_COMPUTE_INT([hwloc_api], [HWLOC_API_VERSION], [#include <hwloc.h>],
    [AC_MSG_ERROR([found no usable hwloc.h, but hwsplit needs hwloc 2.1 or later.
$hwloc_advice])])
hwloc_version=$((hwloc_api / 65536)).$((hwloc_api / 256 % 256))
AS_IF([test "$hwloc_api" -lt $((0x20100))],
    [AC_MSG_ERROR([found hwloc $hwloc_version, but hwsplit needs 2.1 or later.
$hwloc_advice])])
AS_IF([test "$hwloc_api" -ge $((0x30000))],
    [AC_MSG_ERROR([found hwloc $hwloc_version, but hwsplit needs hwloc 2 (2.1 or later): hwloc 3 has another interface.
Pass an hwloc 2 as --with-hwloc=DIR. If the MPI loads hwloc 3, it too must be built with hwloc 2.])])
hwloc_release=`printf '#include <hwloc.h>\nHWLOC_VERSION\n' | $CXX -E -P $CPPFLAGS -x c++ - |
    sed -n '$s/^"\(.*\)"$/\1/p'`
hwloc_version=${hwloc_release:-$hwloc_version}
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <hwloc.h>], [return hwloc_topology_allow(0, 0, 0, 0);])],
    [hwloc_library=`HWSPLIT_LOADED([libhwloc\.so], [./conftest$EXEEXT])`],
    [AC_MSG_ERROR([found the headers of hwloc $hwloc_version, but no library of 2.1 or later to link.
$hwloc_advice])])
AC_MSG_RESULT([$hwloc_version])
AS_IF([test -n "$mpi_hwloc" && test "$mpi_hwloc" != "$hwloc_library"],
    [AC_MSG_ERROR([found hwloc in ${hwloc_library:-a static library}, but the MPI loads $mpi_hwloc,
and hwsplit needs the same one. If that is an hwloc 2, install its headers, and pass its prefix as
--with-hwloc=DIR. If not, use an MPI that was built with hwloc 2.])])
AS_IF([test "$hwloc_api" -lt $((0x20400))],
    [AC_MSG_NOTICE([hwsplit://CPUKind needs hwloc 2.4 or later, and is left out])])
HWSPLIT_RESTORE_FLAGS
])
