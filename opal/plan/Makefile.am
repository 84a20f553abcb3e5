# The launchers, the planner, and the subcommands plan and bind.
opal_libopal_la_SOURCES += \
    opal/launcher/hydra.cpp \
    opal/launcher/launcher.cpp \
    opal/launcher/launcher.hpp \
    opal/launcher/mapped_topology.cpp \
    opal/launcher/mapped_topology.hpp \
    opal/launcher/open_mpi.cpp \
    opal/launcher/slurm.cpp \
    opal/launcher/pmix.hpp \
    opal/launcher/process_set.cpp \
    opal/launcher/process_set.hpp

if WITH_PMIX
opal_libopal_la_SOURCES += opal/launcher/pmix.cpp
else
opal_libopal_la_SOURCES += opal/launcher/without_pmix.cpp
endif

if WITH_TOOL
hwsplit_SOURCES += ompi/tools/bind.cpp ompi/tools/plan.cpp
endif

test_scripts += \
    test/conditions/remedies.test \
    test/conditions/slurm.test

if HAVE_CHECK
test_opal_units_SOURCES += test/opal/launcher.cpp
endif
