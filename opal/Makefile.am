noinst_LTLIBRARIES += opal/libopal.la
opal_libopal_la_CPPFLAGS = $(AM_CPPFLAGS) $(PMIX_CPPFLAGS)
opal_libopal_la_LIBADD = $(HWLOC_LIBS)
opal_libopal_la_SOURCES = \
    opal/binding/binding.cpp \
    opal/binding/binding.hpp \
    opal/binding/machine.cpp \
    opal/binding/machine.hpp \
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
    opal/grouping/claim.cpp \
    opal/grouping/claim.hpp \
    opal/grouping/explanation.cpp \
    opal/grouping/explanation.hpp \
    opal/grouping/grouping.cpp \
    opal/grouping/grouping.hpp \
    opal/launcher/pmix.hpp \
    opal/launcher/process_set.cpp \
    opal/launcher/process_set.hpp \
    opal/launcher/topology_copy.cpp \
    opal/launcher/topology_copy.hpp \
    opal/system/descriptor.hpp \
    opal/system/environment.hpp \
    opal/system/loaded_library.cpp \
    opal/system/loaded_library.hpp \
    opal/system/node_id.cpp \
    opal/system/node_id.hpp \
    opal/system/once.hpp \
    opal/text/text.cpp \
    opal/text/text.hpp \
    opal/topology/cpu_set.cpp \
    opal/topology/cpu_set.hpp \
    opal/topology/discovery.cpp \
    opal/topology/discovery.hpp \
    opal/topology/mapped_topology.cpp \
    opal/topology/mapped_topology.hpp \
    opal/topology/resource.cpp \
    opal/topology/resource.hpp \
    opal/topology/topology.cpp \
    opal/topology/topology.hpp

if WITH_PMIX
opal_libopal_la_SOURCES += opal/launcher/pmix.cpp
else
opal_libopal_la_SOURCES += opal/launcher/without_pmix.cpp
endif

if WITH_TOOL
noinst_LTLIBRARIES += opal/libreport.la
endif
opal_libreport_la_CPPFLAGS = $(AM_CPPFLAGS) $(TOOL_CPPFLAGS)
opal_libreport_la_SOURCES = \
    opal/report/analysis.cpp \
    opal/report/analysis.hpp \
    opal/report/findings.cpp \
    opal/report/findings.hpp \
    opal/report/folding.cpp \
    opal/report/folding.hpp \
    opal/report/format.hpp \
    opal/report/likeness.cpp \
    opal/report/likeness.hpp \
    opal/report/node_map.cpp \
    opal/report/node_map.hpp \
    opal/report/node_state.cpp \
    opal/report/node_state.hpp \
    opal/report/placement.hpp \
    opal/report/probe.cpp \
    opal/report/probe.hpp \
    opal/report/remedy.cpp \
    opal/report/remedy.hpp \
    opal/report/render.hpp \
    opal/report/render_json.cpp \
    opal/report/render_svg.cpp \
    opal/report/render_text.cpp \
    opal/report/snapshot.cpp \
    opal/report/snapshot.hpp \
    opal/report/terminal.cpp \
    opal/report/terminal.hpp \
    opal/system/file.cpp \
    opal/system/file.hpp
