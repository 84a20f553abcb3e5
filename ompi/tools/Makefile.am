if WITH_TOOL
bin_PROGRAMS += hwsplit
hwsplit_CPPFLAGS = $(ompi_cppflags) $(TOOL_CPPFLAGS)
hwsplit_LDADD = ompi/libgather.la ompi/libompi.la $(MPI_LIBS)
hwsplit_SOURCES = \
    ompi/tools/command_line.cpp \
    ompi/tools/command_line.hpp \
    ompi/tools/error_line.hpp \
    ompi/tools/hwsplit.cpp \
    ompi/tools/once_for_job.cpp \
    ompi/tools/once_for_job.hpp \
    ompi/tools/program.cpp \
    ompi/tools/program.hpp \
    ompi/tools/replay.cpp \
    ompi/tools/replay.hpp \
    ompi/tools/report.cpp \
    ompi/tools/report_options.cpp \
    ompi/tools/report_options.hpp \
    ompi/tools/report_request.cpp \
    ompi/tools/report_request.hpp \
    ompi/tools/subcommands.hpp \
    ompi/tools/watch.cpp
endif

opal_libreport_la_SOURCES += opal/system/file.cpp opal/system/file.hpp

test_scripts += \
    test/conditions/container.test \
    test/installed/tool.test
