# HWSPLIT_PMIX: PMIx's headers. The library is the one that the MPI loads, and is not linked.
AC_DEFUN([HWSPLIT_PMIX], [
AC_ARG_WITH([pmix],
    [AS_HELP_STRING([--with-pmix@<:@=DIR@:>@],
        [use the launcher's topology and process sets, with PMIx's headers from DIR (auto)])],
    [], [with_pmix=auto])
HWSPLIT_OPTIONAL([pmix], [WITH_PMIX], [$with_pmix], [
    AS_CASE([$with_pmix],
        [yes | auto], [pmix_flags=`$PKG_CONFIG --cflags pmix 2>&AS_MESSAGE_LOG_FD`],
        [pmix_flags=-I$with_pmix/include
         test -f "$with_pmix/include/pmix.h" || problem="$with_pmix/include has no pmix.h"])
    HWSPLIT_SORT_FLAGS([PMIX], [$pmix_flags])
    HWSPLIT_SAVE_FLAGS
    CPPFLAGS="$CPPFLAGS $HWLOC_CPPFLAGS $PMIX_CPPFLAGS"
    AC_MSG_CHECKING([for the headers of PMIx 4 or later])
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([#include <pmix.h>], [[
        return sizeof(&PMIx_Load_topology) + sizeof PMIX_PSET_NAMES + sizeof PMIX_HWLOC_SHMEM_FILE;]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         problem="there is no usable pmix.h of PMIx 4 or later (Debian: libpmix-dev)"])
    HWSPLIT_RESTORE_FLAGS])
])
