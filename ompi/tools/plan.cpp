// hwsplit plan.
#include "ompi/tools/subcommands.hpp"

#include <cstdio>

int hwsplit::tool::run_plan(int /*argc*/, char** /*argv*/) {
    std::fputs("hwsplit: plan is not built yet\n", stderr);
    return 2;
}
