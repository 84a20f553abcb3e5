TEST_EXTENSIONS = .test
# Jobs have timeouts of their own. This one fails a test that hangs anywhere else.
test_limit = 15m
LOG_COMPILER = timeout --foreground --verbose --kill-after=10 $(test_limit)
TEST_LOG_COMPILER = $(LOG_COMPILER)
LOG_DRIVER = $(srcdir)/test/driver
TEST_LOG_DRIVER = $(LOG_DRIVER)
EXTRA_DIST += $(test_scripts) test/common.sh test/driver test/fake-ssh test/launch test/totals \
    test/installed/common.sh

# Automake's rule, with a last line of totals whether or not a test fails.
AUTOMAKE_OPTIONS = -Wno-override
check-TESTS:
	@rm -f $(RECHECK_LOGS) $(RECHECK_LOGS:.log=.trs) $(TEST_SUITE_LOG)
	@status=0; $(MAKE) $(AM_MAKEFLAGS) $(TEST_SUITE_LOG) || status=$$?; \
	    $(srcdir)/test/totals $(TEST_LOGS:.log=.trs); exit $$status

# Leaves out test/opal, which knows no MPI.
check-mpi:
	@$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(filter-out test/opal/%,$(TESTS))' \
	    check_PROGRAMS='$(filter-out test/opal/%,$(check_PROGRAMS))'

test_scripts += \
    test/conditions/cgroups.test \
    test/conditions/levels.test \
    test/driver.test \
    test/installed/c.test \
    test/installed/cmake.test \
    test/installed/manual.test \
    test/installed/modules.test \
    test/wrappers.test

# The overlay comes before the MPI's own headers, and the layer before its library.
program_cppflags = -Iompi/include/hwsplit/overlay $(ompi_cppflags)
program_libs = libhwsplit-mpi.la libhwsplit.la $(MPI_LIBS) $(HWLOC_LIBS)
# The programs stand in for functions that the libraries call.
program_flags = -no-install -export-dynamic

# The installed tree that test/installed uses. Libtool moves a library aside while it installs it, so
# no test may be linked or run meanwhile.
$(TEST_LOGS): test/stage.stamp
test/stage.stamp: $(lib_LTLIBRARIES) $(pkglib_LTLIBRARIES) $(bin_PROGRAMS) $(HEADERS) $(DATA) $(MANS)
	$(AM_V_GEN)rm -rf test/stage && \
	    { $(MAKE) -j1 install DESTDIR='$(abs_builddir)/test/stage' >$@.log 2>&1 || \
	      { cat $@.log; exit 1; }; } && mv $@.log $@
CLEANFILES += test/stage.stamp
clean-local:
	rm -rf test/stage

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

check_PROGRAMS += test/support/outcomes
test_support_outcomes_CPPFLAGS = $(test_libsupport_la_CPPFLAGS)
test_support_outcomes_LDADD = test/libsupport.la $(HWLOC_LIBS)
test_support_outcomes_LDFLAGS = -no-install
test_support_outcomes_SOURCES = test/opal/main.cpp test/support/outcomes.cpp

if SHARED
TESTS += $(test_scripts)
endif
else
check-local:
	@echo 'make check needs Check 0.13 or later (Debian: check). Install it and configure again.' >&2
	@exit 1
endif

# The slow runs; AGENTS.md says what each is for.
EXTRA_DIST += test/fuzz/parsers.cpp test/fuzz/run test/packaging test/sanitize
.PHONY: check-conditions check-differential check-mpi check-packaging check-sanitizers \
    check-valgrind coverage fuzz

check-conditions:
	HWSPLIT_TEST_ALL=1 $(MAKE) check test_limit=3h \
	    TESTS='$(filter test/conditions/%,$(test_scripts))'
check-differential:
	HWSPLIT_TEST_SEEDS=100 HWSPLIT_TEST_STEPS=1000 $(MAKE) check test_limit=3h \
	    TESTS=test/ompi/differential.test
check-packaging: all
	$(abs_srcdir)/test/packaging $(PARTS)
check-sanitizers:
	$(abs_srcdir)/test/sanitize address $(OPTIONS)
	$(abs_srcdir)/test/sanitize thread
check-valgrind:
	$(MAKE) check TESTS=
	$(abs_srcdir)/test/sanitize valgrind
coverage:
	$(abs_srcdir)/test/sanitize coverage
fuzz:
	$(abs_srcdir)/test/fuzz/run $(PARTS)

distclean-local:
	rm -rf instrumented test/fuzz/address* test/fuzz/resources* test/fuzz/snapshot* \
	    test/fuzz/parsers test/fuzz/*.o
