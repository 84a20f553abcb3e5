// hwsplit without a subcommand: the report on this job, or on a snapshot.
#include "ompi/report/gather.hpp"
#include "ompi/tools/error_line.hpp"
#include "ompi/tools/once_for_job.hpp"
#include "ompi/tools/replay.hpp"
#include "ompi/tools/report_options.hpp"
#include "ompi/tools/subcommands.hpp"
#include "ompi/tools/whole_job.hpp"

namespace hwsplit::tool {
namespace {

constexpr const char* subcommands =
    "Subcommands, each with its own --help:\n"
    "  plan      Work out a good placement, and the launcher's options for it\n"
    "  bind      Apply that placement under any launcher, and run a program\n"
    "  watch     Run a program, and report on its real threads and memory\n"
    "  grid      Order the ranks of a grid for the least traffic between nodes";

// Rank 0 alone prints and has an exit status.
int report_live(const std::function<int(opal::placement)>& report) {
    MPI_Init(nullptr, nullptr);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (const auto cause = why_not_the_whole_job()) {
        MPI_Finalize();
        throw usage_error(*cause);
    }
    int status = fine;
    try {
        opal::placement job = ompi::gather_placement(MPI_COMM_WORLD);
        if (rank == 0)
            status = report(std::move(job));
    } catch (const std::exception& error) {
        if (rank == 0) {
            print_error(error);
            status = failed;
        }
    }
    MPI_Finalize();
    return status;
}

} // namespace

int run_report(int argc, char** argv) {
    command_line line("hwsplit",
                      "Shows where a job's ranks are bound, and what is wrong with it.\n"
                      "Launch it in place of your program, with the same launcher options.");
    line.set_footer(subcommands);
    std::optional<int> threads;
    std::optional<std::string> snapshot;
    bool check = false;
    line.add_flag("--check", check, "Exit with status 1 if there is a warning");
    line.add_number("--threads", "N", threads, 1, opal::thread_limit,
                    "Threads of each rank (else OMP_NUM_THREADS, else 1)");
    line.add_input_file("--replay", snapshot, "Report on a snapshot, without a launcher");
    const report_request request = parse_report_options(line, argc, argv);

    const auto report = [&](opal::placement job) -> int {
        if (threads)
            job.threads = threads;
        return write_report(job, request, stdout) && check ? warned : fine;
    };
    if (snapshot)
        return run_once_for_job([&] { return report(replay(*snapshot)); });
    return report_live(report);
}

} // namespace hwsplit::tool
