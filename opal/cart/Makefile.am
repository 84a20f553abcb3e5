# Cartesian grids, and the subcommand grid.
opal_libopal_la_SOURCES += \
    opal/cart/free_dims.cpp \
    opal/cart/free_dims.hpp \
    opal/cart/grid.cpp \
    opal/cart/grid.hpp \
    opal/cart/levels.cpp \
    opal/cart/levels.hpp \
    opal/cart/mapping.cpp \
    opal/cart/mapping.hpp \
    opal/cart/outline.cpp \
    opal/cart/outline.hpp \
    opal/cart/part_range.hpp \
    opal/cart/partition.cpp \
    opal/cart/partition.hpp \
    opal/cart/region.cpp \
    opal/cart/region.hpp \
    opal/cart/scramble.hpp \
    opal/cart/slicing.cpp \
    opal/cart/slicing.hpp \
    opal/cart/switches.cpp \
    opal/cart/switches.hpp

opal_libreport_la_SOURCES += \
    opal/cart/notation.cpp \
    opal/cart/notation.hpp \
    opal/cart/numbering.cpp \
    opal/cart/numbering.hpp \
    opal/cart/picture.cpp \
    opal/cart/picture.hpp \
    opal/cart/summary.cpp \
    opal/cart/summary.hpp

ompi_libompi_la_SOURCES += \
    ompi/topo/cart_create.cpp \
    ompi/topo/cart_create.hpp \
    ompi/topo/cart_traffic.cpp \
    ompi/topo/cart_traffic.hpp
libhwsplit_la_SOURCES += ompi/mpi/c/cart.cpp

if SHARED
libhwsplit_mpi_la_SOURCES += ompi/mpi/c/cart_reorder.cpp
endif

if WITH_TOOL
hwsplit_SOURCES += ompi/tools/grid.cpp
endif

man_sources += docs/man/hwsplit-grid.1.in docs/man/hwsplit_cart_create.3.in
nodist_man_MANS += docs/man/hwsplit_cart_traffic.3
docs/man/hwsplit_cart_traffic.3:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '.so man3/hwsplit_cart_create.3' >$@

test_scripts += \
    test/conditions/host_order.test \
    test/installed/cart.test \
    test/ompi/cart.test \
    test/opal/cart/grid.test

EXTRA_PROGRAMS += test/bench/cart_bench
CLEANFILES += test/bench/cart_bench
EXTRA_DIST += test/bench/cart.sh test/bench/simulated_halo.c
test_bench_cart_bench_CPPFLAGS = $(program_cppflags)
test_bench_cart_bench_LDADD = opal/libopal.la $(program_libs)
test_bench_cart_bench_LDFLAGS = -no-install
test_bench_cart_bench_SOURCES = test/bench/cart.cpp

if HAVE_CHECK
test_ompi_jobs_SOURCES += test/ompi/cart.cpp test/ompi/cart_faults.cpp

if WITH_TOOL
check_PROGRAMS += test/opal/cart/units
TESTS += test/opal/cart/units
endif
test_opal_cart_units_CPPFLAGS = $(test_libsupport_la_CPPFLAGS)
test_opal_cart_units_LDADD = opal/libreport.la $(test_opal_units_LDADD)
test_opal_cart_units_LDFLAGS = $(program_flags)
test_opal_cart_units_SOURCES = \
    test/opal/cart/exhaustive.cpp \
    test/opal/cart/grids.hpp \
    test/opal/cart/mapping.cpp \
    test/opal/cart/notation.cpp \
    test/opal/main.cpp
endif
