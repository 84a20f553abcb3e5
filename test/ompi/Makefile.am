test_scripts += \
    test/installed/openmp.test \
    test/ompi/behaviour.test \
    test/ompi/differential.test \
    test/ompi/faults.test \
    test/ompi/hosts.test \
    test/ompi/large.test \
    test/ompi/lifetime.test \
    test/ompi/real.test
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
    test/opal/resource.cpp \
    test/opal/topology.cpp \
    test/opal/view.hpp

if SHARED
check_PROGRAMS += test/ompi/jobs test/ompi/lifetime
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
    test/ompi/mixed_nodes.cpp \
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
endif
