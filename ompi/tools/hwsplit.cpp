// The hwsplit command. Rank 0 alone reads the options, prints, and has an exit status, so each
// message appears once for the job.
#include "ompi/report/gather.hpp"
#include "ompi/tools/options.hpp"
#include "ompi/tools/subcommands.hpp"
#include "opal/placement/snapshot.hpp"
#include "opal/render/terminal.hpp"
#include "opal/system/environment.hpp"
#include "opal/system/file.hpp"
#include "opal/text/text.hpp"

#include <csignal>
#include <exception>

namespace {

using namespace hwsplit;

enum exit_status { fine, warned, failed };

// Not by Slurm's variables, which an interactive shell has too.
bool under_a_launcher() {
    return !opal::environment("PMIX_RANK").empty() || !opal::environment("PMI_RANK").empty();
}

opal::placement replay(const std::string& path) {
    try {
        return opal::read_snapshot(opal::read_file(path, opal::snapshot_byte_limit));
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error("cannot replay " + opal::in_quotes(path) + ": " + error.what());
    }
}

exit_status report(tool::options chosen, opal::placement job) {
    if (chosen.answer) {
        opal::print(stdout, *chosen.answer);
        return fine;
    }
    if (chosen.replay)
        job = replay(*chosen.replay);
    if (chosen.threads)
        job.threads = chosen.threads;
    const opal::analysis judged(job);
    if (chosen.save)
        opal::replace_file(*chosen.save, opal::write_snapshot(job));
    if (chosen.svg)
        opal::replace_file(*chosen.svg, opal::render_svg(judged));
    chosen.report.colour = opal::wants_colour(stdout);
    opal::print(stdout,
                (chosen.json ? opal::render_json : opal::render_text)(judged, chosen.report));
    return chosen.check && judged.warnings() > 0 ? warned : fine;
}

} // namespace

int main(int argc, char** argv) {
    // A limit on file size is then an error to report, with the temporary file removed.
    std::signal(SIGXFSZ, SIG_IGN);
    for (const auto& [name, run] : {std::pair{"plan", &tool::run_plan},
                                    {"bind", &tool::run_bind},
                                    {"grid", &tool::run_grid},
                                    {"watch", &tool::run_watch}})
        if (argc > 1 && std::string_view(argv[1]) == name)
            return run(argc - 1, argv + 1);
    tool::options chosen;
    std::exception_ptr mistake;
    try {
        chosen = tool::parse_options(argc, argv);
    } catch (...) {
        mistake = std::current_exception();
    }

    int live = !mistake && !chosen.answer && !chosen.replay ? 1 : 0;
    const bool uses_mpi = live != 0 || under_a_launcher();
    int rank = 0;
    if (uses_mpi) {
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Bcast(&live, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    exit_status status = fine;
    try {
        opal::placement job =
            live != 0 ? ompi::gather_placement(MPI_COMM_WORLD) : opal::placement();
        if (rank == 0 && mistake)
            std::rethrow_exception(mistake);
        if (rank == 0)
            status = report(chosen, std::move(job));
    } catch (const std::exception& error) {
        if (rank == 0) {
            std::fprintf(stderr, "hwsplit: %s\n", error.what());
            status = failed;
        }
    }
    if (uses_mpi)
        MPI_Finalize();
    return status;
}
