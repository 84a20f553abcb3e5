# Cartesian grids, and the subcommand grid.
if WITH_TOOL
hwsplit_SOURCES += ompi/tools/grid.cpp
endif
