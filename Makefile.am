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
EXTRA_DIST = autogen.pl quickstart

include config/Makefile.am
include opal/Makefile.am
include ompi/Makefile.am
include test/Makefile.am
