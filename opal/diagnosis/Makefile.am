# The report: what was observed, how it is judged, and how it is shown.
opal_libopal_la_SOURCES += \
    opal/device/pci.cpp \
    opal/device/pci.hpp

opal_libreport_la_SOURCES += \
    opal/device/visibility.cpp \
    opal/device/visibility.hpp \
    opal/device/visibility_drivers.cpp \
    opal/diagnosis/analysis.cpp \
    opal/diagnosis/analysis.hpp \
    opal/diagnosis/crowding.cpp \
    opal/diagnosis/crowding.hpp \
    opal/diagnosis/finding.cpp \
    opal/diagnosis/finding.hpp \
    opal/diagnosis/gpu_far.cpp \
    opal/diagnosis/gpu_idle.cpp \
    opal/diagnosis/memory_far.cpp \
    opal/diagnosis/mixed_cores.cpp \
    opal/diagnosis/nic_far.cpp \
    opal/diagnosis/node_state.cpp \
    opal/diagnosis/node_state.hpp \
    opal/diagnosis/odd_node.cpp \
    opal/diagnosis/oversubscribed.cpp \
    opal/diagnosis/planned.cpp \
    opal/diagnosis/planned.hpp \
    opal/diagnosis/rules.hpp \
    opal/diagnosis/shared_core.cpp \
    opal/diagnosis/straddles_numa.cpp \
    opal/diagnosis/unbalanced.cpp \
    opal/diagnosis/unbound.cpp \
    opal/diagnosis/unreadable.cpp \
    opal/placement/activity.cpp \
    opal/placement/activity.hpp \
    opal/placement/footprint.cpp \
    opal/placement/footprint.hpp \
    opal/placement/groups.cpp \
    opal/placement/groups.hpp \
    opal/placement/node_classes.cpp \
    opal/placement/node_classes.hpp \
    opal/placement/openmp_team.cpp \
    opal/placement/openmp_team.hpp \
    opal/placement/placement.hpp \
    opal/placement/probe.cpp \
    opal/placement/probe.hpp \
    opal/placement/rank_profile.cpp \
    opal/placement/rank_profile.hpp \
    opal/placement/snapshot.hpp \
    opal/placement/snapshot_reader.cpp \
    opal/placement/snapshot_writer.cpp \
    opal/render/canvas.cpp \
    opal/render/canvas.hpp \
    opal/render/node_map.cpp \
    opal/render/node_map.hpp \
    opal/render/page.hpp \
    opal/render/render.hpp \
    opal/render/render_json.cpp \
    opal/render/render_svg.cpp \
    opal/render/render_text.cpp \
    opal/render/summary.cpp \
    opal/render/summary.hpp \
    opal/render/svg_node.cpp \
    opal/render/terminal.cpp \
    opal/render/terminal.hpp \
    opal/render/text_maps.cpp \
    opal/render/text_ranks.cpp \
    opal/text/folding.cpp \
    opal/text/folding.hpp \
    opal/text/format.hpp \
    opal/text/json.cpp \
    opal/text/json.hpp

if WITH_TOOL
noinst_LTLIBRARIES += ompi/libgather.la
ompi_libgather_la_CPPFLAGS = $(ompi_cppflags)
ompi_libgather_la_LIBADD = opal/libreport.la
ompi_libgather_la_SOURCES = ompi/report/gather.cpp ompi/report/gather.hpp

libhwsplit_la_SOURCES += ompi/report/report.cpp
libhwsplit_la_LIBADD += ompi/libgather.la
else
libhwsplit_la_SOURCES += ompi/report/without_tool.cpp
endif

EXTRA_DIST += \
    test/opal/report/version-1.json test/opal/report/version-1.txt \
    test/opal/report/version-2.json test/opal/report/version-2.txt \
    test/installed/report.c

test_scripts += test/installed/report.test

if HAVE_CHECK
if WITH_TOOL
check_PROGRAMS += test/opal/report/units
TESTS += test/opal/report/units
endif
test_opal_report_units_CPPFLAGS = $(test_libsupport_la_CPPFLAGS)
test_opal_report_units_LDADD = opal/libreport.la $(test_opal_units_LDADD)
test_opal_report_units_LDFLAGS = $(program_flags)
test_opal_report_units_SOURCES = \
    test/opal/main.cpp \
    test/opal/report/findings.cpp \
    test/opal/report/gpus.cpp \
    test/opal/report/guides.cpp \
    test/opal/report/jobs.hpp \
    test/opal/report/memory.cpp \
    test/opal/report/rendering.cpp \
    test/opal/report/snapshot.cpp \
    test/opal/report/threads.cpp
endif
