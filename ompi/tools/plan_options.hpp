// The options that `hwsplit plan` and `hwsplit bind` have in common.
#pragma once

#include "ompi/tools/command_line.hpp"
#include "opal/plan/cpu_list.hpp"
#include "opal/plan/request.hpp"

namespace hwsplit::tool {

// Adds them to the command line, and parses it.
inline opal::plan_choices parse_with_plan_options(command_line& line, int argc, char** argv) {
    constexpr int gpu_limit = 1024;
    opal::plan_choices chosen;
    std::optional<std::string> cpus;
    line.add_number("--threads", "T", chosen.threads, 1, opal::thread_limit,
                    "Threads of each rank (else an equal share of the cores)");
    line.add_number("--gpus", "G", chosen.gpus, 0, gpu_limit,
                    "GPUs of each rank (else 1, if there are any)");
    line.add_text("--cpus", "LIST", cpus, "The CPUs to use, such as 1-7,9-15");
    line.parse(argc, argv);
    try {
        if (cpus)
            chosen.cpus = opal::parse_cpu_list(*cpus);
    } catch (const std::invalid_argument& error) {
        throw usage_error(std::string("--cpus: ") + error.what());
    }
    return chosen;
}

} // namespace hwsplit::tool
