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

if WITH_TOOL
hwsplit_SOURCES += ompi/tools/grid.cpp
endif

if HAVE_CHECK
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
