# The launchers, the planner, and the subcommands plan and bind.
opal_libopal_la_SOURCES += \
    opal/launcher/hydra.cpp \
    opal/launcher/launcher.cpp \
    opal/launcher/launcher.hpp \
    opal/launcher/mapped_topology.cpp \
    opal/launcher/mapped_topology.hpp \
    opal/launcher/node_bindings.hpp \
    opal/launcher/open_mpi.cpp \
    opal/launcher/pals.cpp \
    opal/launcher/pmix.hpp \
    opal/launcher/process_set.cpp \
    opal/launcher/process_set.hpp \
    opal/launcher/slurm.cpp \
    opal/launcher/slurm_job.cpp \
    opal/launcher/slurm_job.hpp

if WITH_PMIX
opal_libopal_la_SOURCES += opal/launcher/pmix.cpp
else
opal_libopal_la_SOURCES += opal/launcher/without_pmix.cpp
endif

opal_libreport_la_SOURCES += \
    opal/plan/cores.cpp \
    opal/plan/cores.hpp \
    opal/plan/cpu_list.cpp \
    opal/plan/cpu_list.hpp \
    opal/plan/gpu_shares.cpp \
    opal/plan/gpu_shares.hpp \
    opal/plan/launch.cpp \
    opal/plan/launch.hpp \
    opal/plan/own_cores.cpp \
    opal/plan/own_cores.hpp \
    opal/plan/own_share.cpp \
    opal/plan/own_share.hpp \
    opal/plan/plan.cpp \
    opal/plan/plan.hpp \
    opal/plan/remedy.cpp \
    opal/plan/remedy.hpp \
    opal/plan/request.cpp \
    opal/plan/request.hpp \
    opal/plan/shared_cores.cpp \
    opal/plan/shared_cores.hpp \
    opal/render/render_plan.cpp \
    opal/render/render_plan.hpp

if WITH_TOOL
hwsplit_SOURCES += ompi/tools/bind.cpp ompi/tools/plan.cpp ompi/tools/plan_options.hpp
endif
man_sources += docs/man/hwsplit-bind.1.in docs/man/hwsplit-plan.1.in

check_LTLIBRARIES += test/pretend_affinity.la
test_pretend_affinity_la_LDFLAGS = -module -avoid-version -rpath /nowhere
test_pretend_affinity_la_SOURCES = test/support/pretend_affinity.cpp

EXTRA_PROGRAMS += test/bench/plan
CLEANFILES += test/bench/plan
test_bench_plan_LDADD = opal/libreport.la opal/libopal.la
test_bench_plan_LDFLAGS = -no-install
test_bench_plan_SOURCES = test/bench/plan.cpp

EXTRA_DIST += test/conditions/remedies.sh test/conditions/slurm.sh
test_scripts += \
    test/conditions/bind.test \
    test/conditions/remedies.test \
    test/conditions/slurm.test \
    test/conditions/slurm_remedies.test

if HAVE_CHECK
test_opal_units_SOURCES += test/opal/launcher.cpp
if WITH_TOOL
check_PROGRAMS += test/opal/plan/units
TESTS += test/opal/plan/units
endif
test_opal_plan_units_CPPFLAGS = $(test_libsupport_la_CPPFLAGS)
test_opal_plan_units_LDADD = opal/libreport.la $(test_opal_units_LDADD)
test_opal_plan_units_LDFLAGS = $(program_flags)
test_opal_plan_units_SOURCES = \
    test/opal/main.cpp \
    test/opal/plan/launch.cpp \
    test/opal/plan/nodes.hpp \
    test/opal/plan/planner.cpp \
    test/opal/plan/verdict.cpp
endif
