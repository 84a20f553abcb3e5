AC_PREREQ([2.69])
AC_INIT([hwsplit], [0.2.0])
AC_CONFIG_SRCDIR([ompi/include/hwsplit.h])
AC_CONFIG_AUX_DIR([config/generated])
AC_CONFIG_MACRO_DIRS([config/generated config])
AC_CONFIG_HEADERS([hwsplit_build.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
m4_pattern_forbid([^AX_], [install autoconf-archive])
m4_pattern_forbid([^PKG_CHECK_], [install pkg-config])

AC_SUBST([VERSION_MAJOR], [`echo $PACKAGE_VERSION | cut -d. -f1`])
AC_SUBST([VERSION_MINOR], [`echo $PACKAGE_VERSION | cut -d. -f2`])
AC_SUBST([VERSION_PATCH], [`echo $PACKAGE_VERSION | cut -d. -f3`])

HWSPLIT_MPI_WRAPPERS
HWSPLIT_COMPILER
AM_PROG_AR
LT_INIT([disable-static pic-only])
AC_LANG([C++])
PKG_PROG_PKG_CONFIG
AC_SEARCH_LIBS([dladdr], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])

HWSPLIT_MPI
HWSPLIT_HWLOC
HWSPLIT_PMIX
HWSPLIT_FORTRAN
HWSPLIT_PYTHON
HWSPLIT_TOOL

PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test $have_check = yes])

AC_CONFIG_LINKS([ompi/include/hwsplit/resource.hpp:opal/topology/resource_table.hpp])
AC_CONFIG_FILES([
    Makefile
    ompi/include/hwsplit/config.h
    ompi/include/hwsplit/overlay/mpi.h
    test/environment.sh
])
AC_OUTPUT

AS_IF([test "$enable_shared" = yes], [libraries="libhwsplit, libhwsplit-mpi"], [libraries=])
AS_IF([test "$enable_static" = yes], [libraries="${libraries:+$libraries, }libhwsplit.a"])
AS_IF([test $have_check = yes], [tests=yes], [tests="no: make check needs Check (Debian: check)"])
cat <<SUMMARY

hwsplit $PACKAGE_VERSION will be built with:
  Prefix:     $prefix
  Compiler:   $CXX $CXXFLAGS
  MPI:        $BASE_NAME, from $MPICC$mpi_notice
  hwloc:      $hwloc_version, from $hwloc_library
  Libraries:  $libraries
  PMIx:       $pmix_summary
  Fortran:    $fortran_summary
  Python:     $python_summary
  Tool:       $tool_summary
  Tests:      $tests

SUMMARY
