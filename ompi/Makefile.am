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
    ompi/communicator/collective_call.cpp \
    ompi/communicator/collective_call.hpp \
    ompi/communicator/construct.cpp \
    ompi/communicator/construct.hpp \
    ompi/communicator/descend.cpp \
    ompi/communicator/descend.hpp \
    ompi/communicator/device_assign.cpp \
    ompi/communicator/device_assign.hpp \
    ompi/communicator/fallback.cpp \
    ompi/communicator/fallback.hpp \
    ompi/communicator/limits.cpp \
    ompi/communicator/limits.hpp \
    ompi/communicator/parent.cpp \
    ompi/communicator/parent.hpp \
    ompi/communicator/record_exchange.cpp \
    ompi/communicator/record_exchange.hpp \
    ompi/communicator/share.cpp \
    ompi/communicator/share.hpp \
    ompi/communicator/shared_discovery.cpp \
    ompi/communicator/shared_discovery.hpp \
    ompi/communicator/shared_window.cpp \
    ompi/communicator/shared_window.hpp \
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
