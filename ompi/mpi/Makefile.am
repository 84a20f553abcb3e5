include_HEADERS = ompi/include/hwsplit.h ompi/include/hwsplit.hpp
pkginclude_HEADERS = ompi/include/hwsplit/arguments.hpp ompi/include/hwsplit/handles.hpp \
    ompi/include/hwsplit/cuda.h ompi/include/hwsplit/gpu_runtime.h \
    ompi/include/hwsplit/hip.h
nodist_pkginclude_HEADERS = ompi/include/hwsplit/config.h ompi/include/hwsplit/resource.hpp

# The scripts hide the standard library's templates, which ignore -fvisibility. The libraries stay
# loaded, since MPI_Finalize calls back into them.
library_flags = -version-info 1:0:1 -Wl,-z,nodelete
EXTRA_DIST += ompi/mpi/libhwsplit.map ompi/mpi/libhwsplit-mpi.map

lib_LTLIBRARIES += libhwsplit.la
libhwsplit_la_CPPFLAGS = $(ompi_cppflags)
libhwsplit_la_LDFLAGS = $(library_flags) -Wl,--version-script=$(srcdir)/ompi/mpi/libhwsplit.map
EXTRA_libhwsplit_la_DEPENDENCIES = ompi/mpi/libhwsplit.map
libhwsplit_la_LIBADD = ompi/libompi.la $(MPI_LIBS)
libhwsplit_la_SOURCES = ompi/mpi/c/hwsplit.cpp ompi/mpi/c/one_mpi.cpp ompi/mpi/c/one_mpi.hpp \
    ompi/report/report.hpp

if SHARED
overlaydir = $(pkgincludedir)/overlay
nodist_overlay_HEADERS = ompi/include/hwsplit/overlay/mpi.h

lib_LTLIBRARIES += libhwsplit-mpi.la
libhwsplit_mpi_la_CPPFLAGS = $(ompi_cppflags)
libhwsplit_mpi_la_LDFLAGS = $(library_flags) -shared \
    -Wl,--version-script=$(srcdir)/ompi/mpi/libhwsplit-mpi.map
libhwsplit_mpi_la_LIBADD = ompi/libbase.la libhwsplit.la $(MPI_LIBS)
libhwsplit_mpi_la_SOURCES = \
    ompi/mpi/c/info_get_string.cpp \
    ompi/mpi/c/interposition.cpp \
    ompi/mpi/c/interposition.hpp \
    ompi/mpi/c/spawn.cpp \
    ompi/mpi/c/standard.cpp \
    ompi/mpi/c/standard.hpp \
    opal/system/elf_object.cpp \
    opal/system/elf_object.hpp \
    opal/system/loaded_library.cpp \
    opal/text/text.cpp
endif

test_scripts += \
    test/conditions/spawn.test \
    test/installed/cxx.test \
    test/installed/fortran.test \
    test/installed/gpu.test \
    test/installed/cuda.test \
    test/installed/link_order.test \
    test/installed/preload.test \
    test/installed/python.test \
    test/ompi/exports.test
EXTRA_DIST += test/ompi/libhwsplit.exports test/ompi/libhwsplit-mpi.exports \
    test/installed/binding.cpp test/installed/binding.F90 test/installed/binding.py \
    test/installed/on_gpu.cu \
    test/installed/fake_gpus.c test/installed/link_order/host.c test/installed/link_order/profiler.c \
    test/installed/link_order/user.c test/installed/link_order/user.F90 \
    test/installed/get_string.c test/installed/standard_names.py test/conditions/spawned.c
