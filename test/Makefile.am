TEST_EXTENSIONS = .test
EXTRA_DIST += $(test_scripts) test/common.sh test/fake-ssh test/launch \
    test/ompi/libhwsplit.exports test/ompi/libhwsplit-mpi.exports

test_scripts = \
    test/ompi/behaviour.test \
    test/ompi/differential.test \
    test/ompi/exports.test \
    test/ompi/faults.test \
    test/ompi/hosts.test \
    test/ompi/large.test \
    test/ompi/lifetime.test \
    test/ompi/real.test

# The overlay comes before the MPI's own headers, and the layer before its library.
program_cppflags = -Iompi/include/hwsplit/overlay $(ompi_cppflags)
program_libs = libhwsplit-mpi.la libhwsplit.la $(MPI_LIBS) $(HWLOC_LIBS)
# The programs stand in for functions that the libraries call.
program_flags = -no-install -export-dynamic

check_LTLIBRARIES += test/yield.la
test_yield_la_LDFLAGS = -module -avoid-version -rpath /nowhere
test_yield_la_SOURCES = test/support/yield.cpp

if HAVE_CHECK
check_LTLIBRARIES += test/libsupport.la
test_libsupport_la_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS)
test_libsupport_la_LIBADD = $(CHECK_LIBS)
test_libsupport_la_SOURCES = \
    test/support/machines.cpp \
    test/support/machines.hpp \
    test/support/model.cpp \
    test/support/model.hpp \
    test/support/parked_thread.hpp \
    test/support/suite.cpp \
    test/support/suite.hpp

check_PROGRAMS += test/opal/units
TESTS += test/opal/units
test_opal_units_CPPFLAGS = $(test_libsupport_la_CPPFLAGS)
test_opal_units_LDADD = test/libsupport.la opal/libopal.la
test_opal_units_LDFLAGS = $(program_flags)
test_opal_units_SOURCES = \
    test/opal/binding.cpp \
    test/opal/device.cpp \
    test/opal/grouping.cpp \
    test/opal/main.cpp \
    test/opal/resource.cpp \
    test/opal/topology.cpp

if SHARED
check_PROGRAMS += test/ompi/jobs test/ompi/lifetime
TESTS += $(test_scripts)
endif
test_ompi_jobs_CPPFLAGS = $(program_cppflags) $(CHECK_CFLAGS)
test_ompi_jobs_LDADD = test/libsupport.la $(program_libs)
test_ompi_jobs_LDFLAGS = $(program_flags)
test_ompi_jobs_SOURCES = \
    test/ompi/after_the_split.cpp \
    test/ompi/allocation.cpp \
    test/ompi/as_launched.cpp \
    test/ompi/differential.cpp \
    test/ompi/faults.cpp \
    test/ompi/job.cpp \
    test/ompi/job.hpp \
    test/ompi/large.cpp \
    test/ompi/leaks.cpp \
    test/ompi/main.cpp \
    test/ompi/mistakes.cpp \
    test/ompi/new_communicator.cpp \
    test/ompi/process_sets.cpp \
    test/ompi/profiled.cpp \
    test/ompi/query.cpp \
    test/ompi/splits.cpp \
    test/ompi/threads.cpp

test_ompi_lifetime_CPPFLAGS = $(program_cppflags)
test_ompi_lifetime_LDADD = $(program_libs)
test_ompi_lifetime_LDFLAGS = $(program_flags)
test_ompi_lifetime_SOURCES = test/ompi/lifetime.cpp
else
check-local:
	@echo 'make check needs Check 0.13 or later (Debian: check). Install it and configure again.' >&2
	@exit 1
endif
