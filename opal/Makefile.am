noinst_LTLIBRARIES += opal/libopal.la
opal_libopal_la_CPPFLAGS = $(AM_CPPFLAGS) $(PMIX_CPPFLAGS)
opal_libopal_la_LIBADD = $(HWLOC_LIBS)
opal_libopal_la_SOURCES = \
    opal/binding/binding.cpp \
    opal/binding/binding.hpp \
    opal/binding/machine.cpp \
    opal/binding/machine.hpp \
    opal/binding/node.cpp \
    opal/binding/node.hpp \
    opal/binding/openmp.cpp \
    opal/binding/openmp.hpp \
    opal/binding/threads.cpp \
    opal/binding/threads.hpp \
    opal/device/assignment.cpp \
    opal/device/assignment.hpp \
    opal/device/balance.cpp \
    opal/device/balance.hpp \
    opal/device/device.cpp \
    opal/device/device.hpp \
    opal/device/locality.cpp \
    opal/device/locality.hpp \
    opal/grouping/agreement.cpp \
    opal/grouping/agreement.hpp \
    opal/grouping/explanation.cpp \
    opal/grouping/explanation.hpp \
    opal/grouping/grouping.cpp \
    opal/grouping/grouping.hpp \
    opal/grouping/location.cpp \
    opal/grouping/location.hpp \
    opal/grouping/network_census.cpp \
    opal/grouping/network_census.hpp \
    opal/grouping/share.cpp \
    opal/grouping/share.hpp \
    opal/grouping/split_record.cpp \
    opal/grouping/split_record.hpp \
    opal/system/ample_stack.hpp \
    opal/system/bytes.hpp \
    opal/system/cpu_quota.cpp \
    opal/system/cpu_quota.hpp \
    opal/system/descriptor.hpp \
    opal/system/environment.hpp \
    opal/system/kernel_file.cpp \
    opal/system/kernel_file.hpp \
    opal/system/loaded_library.cpp \
    opal/system/loaded_library.hpp \
    opal/system/once.hpp \
    opal/system/page_placement.cpp \
    opal/system/page_placement.hpp \
    opal/text/text.cpp \
    opal/text/text.hpp \
    opal/topology/cpu_kinds.cpp \
    opal/topology/cpu_kinds.hpp \
    opal/topology/cpu_set.cpp \
    opal/topology/cpu_set.hpp \
    opal/topology/discovery.cpp \
    opal/topology/discovery.hpp \
    opal/topology/network.cpp \
    opal/topology/network.hpp \
    opal/topology/resource.cpp \
    opal/topology/resource.hpp \
    opal/topology/resource_table.hpp \
    opal/topology/topology.cpp \
    opal/topology/topology.hpp

# What only the command and the report need, and with them nlohmann-json.
if WITH_TOOL
noinst_LTLIBRARIES += opal/libreport.la
endif
opal_libreport_la_CPPFLAGS = $(AM_CPPFLAGS) $(TOOL_CPPFLAGS)
opal_libreport_la_SOURCES =
