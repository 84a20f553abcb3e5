if WITH_TOOL
bin_PROGRAMS += hwsplit
hwsplit_CPPFLAGS = $(ompi_cppflags) $(TOOL_CPPFLAGS)
hwsplit_LDADD = ompi/libgather.la ompi/libompi.la $(MPI_LIBS)
hwsplit_SOURCES = ompi/tools/hwsplit.cpp ompi/tools/options.cpp ompi/tools/options.hpp \
    ompi/tools/subcommands.hpp ompi/tools/watch.cpp
endif

opal_libreport_la_SOURCES += opal/system/file.cpp opal/system/file.hpp

test_scripts += \
    test/conditions/container.test \
    test/installed/tool.test
