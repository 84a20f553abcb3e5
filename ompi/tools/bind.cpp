// hwsplit bind: takes this rank's part of the plan, and becomes the program. It starts no MPI.
#include "ompi/tools/error_line.hpp"
#include "ompi/tools/plan_options.hpp"
#include "ompi/tools/program.hpp"
#include "ompi/tools/subcommands.hpp"
#include "opal/launcher/launcher.hpp"
#include "opal/plan/own_share.hpp"

#include <cstdio>

int hwsplit::tool::run_bind(int argc, char** argv) {
    command_line line("hwsplit bind",
                      "Binds each rank to its CPUs and GPUs as hwsplit plan does, and runs the "
                      "program.\nLaunch it unbound, as with mpirun --bind-to none.");
    char** program = nullptr;
    line.add_program(program);
    const auto options = parse_with_plan_options(line, argc, argv);
    try {
        const opal::own_share share = opal::find_own_share(options);
        for (const std::string& note : share.notes)
            std::fprintf(stderr, "hwsplit: %s\n", note.c_str());
        opal::apply(share);
        execute(program);
    } catch (const std::exception& error) {
        // The other nodes' ranks may have started the program.
        print_error(error);
        opal::this_launcher().end_job(failed);
        return failed;
    }
}
