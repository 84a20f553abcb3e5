TEST_EXTENSIONS = .test
# Jobs have timeouts of their own. This one fails a test that hangs anywhere else.
test_limit = 15m
LOG_COMPILER = timeout --foreground --verbose --kill-after=10 $(test_limit)
TEST_LOG_COMPILER = $(LOG_COMPILER)
EXTRA_DIST += $(test_scripts) test/common.sh test/fake-ssh test/launch \
    test/installed/common.sh

test_scripts += \
    test/conditions/cgroups.test \
    test/conditions/levels.test \
    test/installed/c.test \
    test/installed/cmake.test \
    test/installed/manual.test

# The overlay comes before the MPI's own headers, and the layer before its library.
program_cppflags = -Iompi/include/hwsplit/overlay $(ompi_cppflags)
program_libs = libhwsplit-mpi.la libhwsplit.la $(MPI_LIBS) $(HWLOC_LIBS)
# The programs stand in for functions that the libraries call.
program_flags = -no-install -export-dynamic

# The installed tree that test/installed uses. Libtool moves a library aside while it installs it, so
# no test may be linked or run meanwhile.
$(TEST_LOGS): test/stage.stamp
test/stage.stamp: $(lib_LTLIBRARIES) $(bin_PROGRAMS) $(HEADERS) $(DATA) $(MANS)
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
.PHONY: check-conditions check-differential check-packaging check-sanitizers check-valgrind \
    coverage fuzz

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
