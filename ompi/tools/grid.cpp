// hwsplit grid.
#include "ompi/tools/subcommands.hpp"

#include <cstdio>

int hwsplit::tool::run_grid(int /*argc*/, char** /*argv*/) {
    std::fputs("hwsplit: grid is not built yet\n", stderr);
    return 2;
}
