// The hwsplit command: chooses the subcommand, and turns its errors into a line and a status.
#include "ompi/tools/command_line.hpp"
#include "ompi/tools/error_line.hpp"
#include "ompi/tools/once_for_job.hpp"
#include "ompi/tools/program.hpp"
#include "ompi/tools/subcommands.hpp"
#include "opal/render/terminal.hpp"

namespace {

using namespace hwsplit;
using namespace hwsplit::tool;

int run(int argc, char** argv) try {
    const std::string_view name = argc > 1 ? argv[1] : "";
    if (name == "plan")
        return run_once_for_job([=] { return run_plan(argc - 1, argv + 1); });
    if (name == "grid")
        return run_once_for_job([=] { return run_grid(argc - 1, argv + 1); });
    if (name == "bind")
        return run_bind(argc - 1, argv + 1);
    if (name == "watch")
        return run_watch(argc - 1, argv + 1);
    return run_report(argc, argv);
} catch (const help_request& help) {
    if (!repeats_first_rank())
        opal::print(stdout, help.text);
    return fine;
}

} // namespace

int main(int argc, char** argv) {
    ignore_file_size_signal();
    try {
        return run(argc, argv);
    } catch (const usage_error& error) {
        refuse_once_for_job(error, failed);
    } catch (const std::exception& error) {
        print_error(error);
    }
    return failed;
}
