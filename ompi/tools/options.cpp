#include "ompi/tools/options.hpp"

#include "opal/text/text.hpp"

#include <CLI/CLI.hpp>
#include <hwsplit/config.h>

namespace hwsplit::tool {

options parse_options(int argc, const char* const* argv) {
    options chosen;
    std::optional<std::string> split;
    CLI::App command("Shows where a job's ranks are bound, and what is wrong with it.\n"
                     "Launch it in place of your program, with the same launcher options.",
                     "hwsplit");
    command.set_version_flag("--version", "hwsplit " HWSPLIT_VERSION ", for " HWSPLIT_BASE_MPI);
    command
        .add_option("--threads", chosen.threads,
                    "Threads of each rank (else OMP_NUM_THREADS, else 1)")
        ->check(CLI::Range(1, opal::thread_limit).description(""))
        ->type_name("N");
    command.add_flag("--ranks", chosen.report.every_rank, "List every rank");
    command.add_option("--split", split, "List the groups of a split, such as by NUMANode")
        ->type_name("RESOURCE");
    command.add_flag("--check", chosen.check, "Exit with status 1 if there is a warning");
    command.add_flag("--json", chosen.json, "Print JSON in place of text");
    command.add_option("--svg", chosen.svg, "Draw the map")->type_name("FILE");
    command.add_option("--save", chosen.save, "Save a snapshot of the placement")
        ->type_name("FILE");
    command.add_option("--replay", chosen.replay, "Report on a snapshot, without a launcher")
        ->type_name("FILE");

    try {
        command.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        chosen.answer = command.help();
    } catch (const CLI::CallForVersion& version) {
        chosen.answer = version.what() + std::string("\n");
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(opal::printable(error.what()) + "; see hwsplit --help");
    }
    if (split)
        chosen.report.split = opal::parse_resource(*split);
    // CLI11 takes an empty value, as from an unset variable, for no option at all.
    for (const char* name : {"--threads", "--split", "--svg", "--save", "--replay"})
        for (const std::string& value : command[name]->results())
            if (value.empty())
                throw std::invalid_argument(std::string(name) + " has an empty value");
    return chosen;
}

} // namespace hwsplit::tool
