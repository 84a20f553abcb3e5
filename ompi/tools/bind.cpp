// hwsplit bind.
#include "ompi/tools/subcommands.hpp"

#include <cstdio>

int hwsplit::tool::run_bind(int /*argc*/, char** /*argv*/) {
    std::fputs("hwsplit: bind is not built yet\n", stderr);
    return 2;
}
