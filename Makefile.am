ACLOCAL_AMFLAGS = -I config/generated -I config

AM_CPPFLAGS = -I$(srcdir) -I$(srcdir)/ompi/include -Iompi/include $(HWLOC_CPPFLAGS)
AM_CXXFLAGS = $(WARNING_FLAGS) -fvisibility=hidden -fvisibility-inlines-hidden
# Only what lies above opal/ can see mpi.h.
ompi_cppflags = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
CLEANFILES =
EXTRA_PROGRAMS =
TESTS =
man_sources =
test_scripts =
EXTRA_DIST = autogen.pl quickstart examples AGENTS.md CHANGELOG.md LICENSE README.md

include config/Makefile.am
include opal/Makefile.am
include ompi/Makefile.am
include ompi/mpi/Makefile.am
include ompi/mpi/fortran/Makefile.am
include ompi/mpi/python/Makefile.am
include ompi/tools/Makefile.am
include docs/Makefile.am
include test/Makefile.am
include test/ompi/Makefile.am
include test/bench/Makefile.am
include opal/diagnosis/Makefile.am
include opal/plan/Makefile.am
include opal/cart/Makefile.am
