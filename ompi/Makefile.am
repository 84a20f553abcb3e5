include_HEADERS = ompi/include/hwsplit.h ompi/include/hwsplit.hpp
pkginclude_HEADERS = ompi/include/hwsplit/cuda.h ompi/include/hwsplit/gpu_runtime.h \
    ompi/include/hwsplit/hip.h
nodist_pkginclude_HEADERS = ompi/include/hwsplit/config.h

noinst_LTLIBRARIES += ompi/libbase.la ompi/libompi.la
ompi_libbase_la_CPPFLAGS = $(ompi_cppflags)
ompi_libbase_la_SOURCES = ompi/base/base.cpp ompi/base/base.hpp

ompi_libompi_la_CPPFLAGS = $(ompi_cppflags)
ompi_libompi_la_LIBADD = ompi/libbase.la opal/libopal.la
ompi_libompi_la_SOURCES = \
    ompi/communicator/across_groups.cpp \
    ompi/communicator/across_groups.hpp \
    ompi/communicator/collect.cpp \
    ompi/communicator/collect.hpp \
    ompi/communicator/device_assign.cpp \
    ompi/communicator/device_assign.hpp \
    ompi/communicator/fallback.cpp \
    ompi/communicator/fallback.hpp \
    ompi/communicator/meeting.cpp \
    ompi/communicator/meeting.hpp \
    ompi/communicator/request.cpp \
    ompi/communicator/request.hpp \
    ompi/communicator/roll.cpp \
    ompi/communicator/roll.hpp \
    ompi/communicator/split_type.cpp \
    ompi/communicator/split_type.hpp \
    ompi/info/resource_info.cpp \
    ompi/info/resource_info.hpp \
    ompi/info/split_info.cpp \
    ompi/info/split_info.hpp \
    ompi/runtime/error.cpp \
    ompi/runtime/error.hpp \
    ompi/runtime/handles.hpp \
    ompi/runtime/verbose.hpp

# The scripts hide the standard library's templates, which ignore -fvisibility. The libraries stay
# loaded, since MPI_Finalize calls back into them.
library_flags = -version-info 0:0:0 -Wl,-z,nodelete
EXTRA_DIST += ompi/mpi/libhwsplit.map ompi/mpi/libhwsplit-mpi.map

lib_LTLIBRARIES += libhwsplit.la
libhwsplit_la_CPPFLAGS = $(ompi_cppflags)
libhwsplit_la_LDFLAGS = $(library_flags) -Wl,--version-script=$(srcdir)/ompi/mpi/libhwsplit.map
libhwsplit_la_LIBADD = ompi/libompi.la $(MPI_LIBS)
libhwsplit_la_SOURCES = ompi/mpi/c/hwsplit.cpp ompi/report/report.hpp

if SHARED
overlaydir = $(pkgincludedir)/overlay
nodist_overlay_HEADERS = ompi/include/hwsplit/overlay/mpi.h

lib_LTLIBRARIES += libhwsplit-mpi.la
libhwsplit_mpi_la_CPPFLAGS = $(ompi_cppflags)
libhwsplit_mpi_la_LDFLAGS = $(library_flags) -shared \
    -Wl,--version-script=$(srcdir)/ompi/mpi/libhwsplit-mpi.map
libhwsplit_mpi_la_LIBADD = ompi/libbase.la libhwsplit.la $(MPI_LIBS)
libhwsplit_mpi_la_SOURCES = ompi/mpi/c/one_mpi.cpp ompi/mpi/c/standard.cpp \
    opal/system/loaded_library.cpp
endif
