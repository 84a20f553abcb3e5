EXTRA_PROGRAMS += test/bench/bench
CLEANFILES += test/bench/bench
EXTRA_DIST += test/bench/interfaces.py test/bench/run test/bench/simulated.cpp test/bench/snapshot.awk

test_bench_bench_CPPFLAGS = $(program_cppflags)
test_bench_bench_LDADD = ompi/libbase.la opal/libopal.la $(program_libs)
test_bench_bench_LDFLAGS = -no-install -export-dynamic
test_bench_bench_SOURCES = \
    test/bench/discovery.cpp \
    test/bench/growth.cpp \
    test/bench/interfaces.cpp \
    test/bench/main.cpp \
    test/bench/rivals.cpp \
    test/bench/timing.hpp

.PHONY: bench
bench: all
	@$(MAKE) --no-print-directory $(EXTRA_PROGRAMS) test/yield.la
	@$(MAKE) --no-print-directory test/stage.stamp
	@$(abs_srcdir)/test/bench/run $(PARTS)
