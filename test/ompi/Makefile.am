test_scripts += \
    test/installed/hardware_calls.test \
    test/installed/openmp.test \
    test/ompi/behaviour.test \
    test/ompi/differential.test \
    test/ompi/faults.test \
    test/ompi/hosts.test \
    test/ompi/large.test \
    test/ompi/lifetime.test \
    test/ompi/numa.test \
    test/ompi/plain.test \
    test/ompi/real.test \
    test/ompi/reduced.test
EXTRA_DIST += test/installed/openmp.c

if HAVE_CHECK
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
    test/opal/network.cpp \
    test/opal/resource.cpp \
    test/opal/share.cpp \
    test/opal/topology.cpp \
    test/opal/view.hpp

if SHARED
check_PROGRAMS += test/ompi/jobs test/ompi/lifetime test/ompi/plain test/ompi/reduced-jobs
check_LTLIBRARIES += test/reduced/libhwsplit.la
endif
test_ompi_jobs_CPPFLAGS = $(program_cppflags) $(CHECK_CFLAGS)
test_ompi_jobs_LDADD = test/libsupport.la $(program_libs)
test_ompi_jobs_LDFLAGS = $(program_flags)
test_ompi_jobs_SOURCES = \
    test/ompi/after_the_split.cpp \
    test/ompi/allocation.cpp \
    test/ompi/as_launched.cpp \
    test/ompi/containers.cpp \
    test/ompi/differential.cpp \
    test/ompi/faults.cpp \
    test/ompi/job.cpp \
    test/ompi/job.hpp \
    test/ompi/large.cpp \
    test/ompi/leaks.cpp \
    test/ompi/main.cpp \
    test/ompi/mistakes.cpp \
    test/ompi/mixed_nodes.cpp \
    test/ompi/network.cpp \
    test/ompi/new_communicator.cpp \
    test/ompi/numa.cpp \
    test/ompi/process_sets.cpp \
    test/ompi/profiled.cpp \
    test/ompi/query.cpp \
    test/ompi/releases.cpp \
    test/ompi/shares.cpp \
    test/ompi/splits.cpp \
    test/ompi/threads.cpp

# The same objects, and a library of the same name but with low limits, which is loaded in its place.
test_reduced_libhwsplit_la_SOURCES = test/ompi/low_limits.cpp
test_reduced_libhwsplit_la_LIBADD = $(libhwsplit_la_OBJECTS) $(libhwsplit_la_LIBADD)
test_reduced_libhwsplit_la_LDFLAGS = $(libhwsplit_la_LDFLAGS) -rpath /nowhere
EXTRA_test_reduced_libhwsplit_la_DEPENDENCIES = libhwsplit.la
test_ompi_reduced_jobs_SOURCES =
nodist_EXTRA_test_ompi_reduced_jobs_SOURCES = links_as.cpp
test_ompi_reduced_jobs_LDADD = $(test_ompi_jobs_OBJECTS) test/reduced/libhwsplit.la \
    $(test_ompi_jobs_LDADD)
test_ompi_reduced_jobs_LDFLAGS = $(program_flags)
EXTRA_test_ompi_reduced_jobs_DEPENDENCIES = test/ompi/jobs

test_ompi_plain_CPPFLAGS = $(program_cppflags)
test_ompi_plain_CXXFLAGS = $(AM_CXXFLAGS) -fno-pie
test_ompi_plain_LDADD = $(program_libs)
test_ompi_plain_LDFLAGS = $(program_flags) -Wc,-no-pie
test_ompi_plain_SOURCES = test/ompi/plain.cpp

test_ompi_lifetime_CPPFLAGS = $(program_cppflags)
test_ompi_lifetime_LDADD = $(program_libs)
test_ompi_lifetime_LDFLAGS = $(program_flags)
test_ompi_lifetime_SOURCES = test/ompi/lifetime.cpp
endif
