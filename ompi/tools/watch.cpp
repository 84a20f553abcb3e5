// hwsplit watch.
#include "ompi/tools/subcommands.hpp"

#include <cstdio>

int hwsplit::tool::run_watch(int /*argc*/, char** /*argv*/) {
    std::fputs("hwsplit: watch is not built yet\n", stderr);
    return 2;
}
