if WITH_TOOL
# What the command shares with the report that it loads into a watched program.
noinst_LTLIBRARIES += ompi/tools/librequest.la
ompi_tools_librequest_la_CPPFLAGS = $(ompi_cppflags)
ompi_tools_librequest_la_LIBADD = ompi/libgather.la ompi/libompi.la
ompi_tools_librequest_la_SOURCES = \
    ompi/tools/error_line.hpp \
    ompi/tools/report_request.cpp \
    ompi/tools/report_request.hpp \
    ompi/tools/whole_job.cpp \
    ompi/tools/whole_job.hpp

bin_PROGRAMS += hwsplit
hwsplit_CPPFLAGS = $(ompi_cppflags) $(TOOL_CPPFLAGS) \
    -DBINDIR='"$(bindir)"' -DPKGLIBDIR='"$(pkglibdir)"'
hwsplit_LDADD = ompi/tools/librequest.la $(MPI_LIBS)
hwsplit_SOURCES = \
    ompi/tools/command_line.cpp \
    ompi/tools/command_line.hpp \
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
    ompi/tools/subcommands.hpp \
    ompi/tools/watch.cpp \
    ompi/tools/watch/executable.c

if SHARED
pkglib_LTLIBRARIES = watch-preload.la watch-report.la
endif
watch_preload_la_CPPFLAGS = $(AM_CPPFLAGS) -D_GNU_SOURCE
watch_preload_la_CFLAGS = -std=gnu23 $(WARNING_FLAGS) -fvisibility=hidden
watch_preload_la_LDFLAGS = -module -avoid-version -shared
watch_preload_la_SOURCES = \
    ompi/tools/watch/environment.c \
    ompi/tools/watch/executable.c \
    ompi/tools/watch/interface.h \
    ompi/tools/watch/memory.c \
    ompi/tools/watch/mpi_calls.c \
    ompi/tools/watch/no_report.c \
    ompi/tools/watch/preload.h \
    ompi/tools/watch/threads.c

watch_report_la_CPPFLAGS = $(ompi_cppflags)
watch_report_la_LDFLAGS = -module -avoid-version -shared \
    -Wl,--version-script=$(srcdir)/ompi/tools/watch/report.map
watch_report_la_LIBADD = ompi/tools/librequest.la $(MPI_LIBS)
watch_report_la_SOURCES = ompi/tools/watch/report.cpp

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = ompi/tools/completion/hwsplit
endif

opal_libreport_la_SOURCES += opal/system/file.cpp opal/system/file.hpp

man_sources += docs/man/hwsplit-watch.1.in

test_scripts += \
    test/conditions/container.test \
    test/installed/completion.test \
    test/installed/tool.test \
    test/installed/watch.test

EXTRA_DIST += ompi/tools/watch/report.map test/bench/watch test/installed/watched.c
