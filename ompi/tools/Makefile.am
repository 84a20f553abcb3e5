if WITH_TOOL
noinst_LTLIBRARIES += ompi/libgather.la
ompi_libgather_la_CPPFLAGS = $(ompi_cppflags)
ompi_libgather_la_LIBADD = opal/libreport.la
ompi_libgather_la_SOURCES = ompi/report/gather.cpp ompi/report/gather.hpp

libhwsplit_la_SOURCES += ompi/report/report.cpp
libhwsplit_la_LIBADD += ompi/libgather.la

bin_PROGRAMS += hwsplit
hwsplit_CPPFLAGS = $(ompi_cppflags) $(TOOL_CPPFLAGS)
hwsplit_LDADD = ompi/libgather.la ompi/libompi.la $(MPI_LIBS)
hwsplit_SOURCES = ompi/tools/hwsplit.cpp ompi/tools/options.cpp ompi/tools/options.hpp
else
libhwsplit_la_SOURCES += ompi/report/without_tool.cpp
endif
