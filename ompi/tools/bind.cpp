// hwsplit bind: takes this rank's part of the plan, and becomes the program. It starts no MPI.
#include "ompi/tools/plan_options.hpp"
#include "ompi/tools/program.hpp"
#include "ompi/tools/subcommands.hpp"
#include "opal/plan/own_share.hpp"

#include <cstdio>

int hwsplit::tool::run_bind(int argc, char** argv) {
    command_line line("hwsplit bind",
                      "Binds each rank to its CPUs and GPUs as hwsplit plan does, and runs the "
                      "program.\nLaunch it unbound, as with mpirun --bind-to none.");
    char** program = nullptr;
    line.add_program(program);
    const opal::own_share share = opal::find_own_share(parse_with_plan_options(line, argc, argv));
    for (const std::string& note : share.notes)
        std::fprintf(stderr, "hwsplit: %s\n", note.c_str());
    opal::apply(share);
    execute(program);
}
