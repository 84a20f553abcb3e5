// hwsplit plan: the best placement on a node, and the options that give it. It needs no job.
#include "ompi/tools/plan_options.hpp"
#include "ompi/tools/replay.hpp"
#include "ompi/tools/subcommands.hpp"
#include "opal/render/render_plan.hpp"
#include "opal/render/terminal.hpp"
#include "opal/system/file.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::tool {
namespace {

// "Open MPI" and "openmpi" are "open-mpi" too.
std::string letters_of(std::string_view name) {
    std::string letters = opal::folded(name);
    std::erase_if(letters, [](char each) { return each == '-' || each == '_' || each == ' '; });
    return letters;
}

const opal::launcher& parse_launcher(const std::string& name) {
    std::string known;
    for (const opal::launcher* each : opal::known_launchers()) {
        if (letters_of(name) == letters_of(each->name()) ||
            letters_of(name) == letters_of(each->alias()))
            return *each;
        known.append(known.empty() ? "" : ", ").append(each->name());
    }
    throw usage_error("--launcher: " + opal::in_quotes(name) + " is none of " + known);
}

opal::offered_node own_node() {
    opal::offered_node node = opal::this_offered_node(true);
    if (const std::optional<opal::cpu_set> given = opal::this_launcher().job_cpus())
        node.cpus |= *given;
    node.gpus = opal::own_gpu_visibility(node.parts).devices();
    return node;
}

} // namespace

int run_plan(int argc, char** argv) {
    std::optional<int> ranks;
    std::optional<std::string> topology, snapshot, launcher_name, svg;
    bool json = false;
    command_line line("hwsplit plan", "Gives each rank of a node its CPUs and GPUs, and prints the "
                                      "launcher options that do so.");
    line.add_number("--per-node", "R", ranks, 1, opal::cpu_limit, "Ranks on each node");
    line.add_input_file("--topology", topology, "Plan for the node in lstopo's XML");
    line.add_input_file("--replay", snapshot, "Plan for the node in a snapshot");
    line.add_text("--launcher", "NAME", launcher_name,
                  "Print only the options for open-mpi, hydra, slurm or pals");
    line.add_flag("--json", json, "Print JSON in place of text");
    line.add_output_file("--svg", svg, "Draw the plan");
    line.require("--per-node");
    line.exclude("--topology", "--replay");
    line.exclude("--launcher", "--json");
    const opal::plan_choices chosen = parse_with_plan_options(line, argc, argv);
    const opal::launcher* starter = launcher_name ? &parse_launcher(*launcher_name) : nullptr;

    opal::node_plan shown{topology   ? opal::described_node(*topology)
                          : snapshot ? opal::usual_node_of(replay(*snapshot))
                                     : own_node(),
                          {},
                          {}};
    shown.request = opal::request_of(shown.node, chosen, ranks.value_or(1));
    shown.planned = opal::plan_node(shown.node.parts, shown.request);
    if (svg)
        opal::replace_file(*svg, opal::render_plan_svg(shown));
    opal::print(stdout, starter != nullptr ? shown.options_for(*starter) + "\n"
                        : json             ? opal::render_plan_json(shown)
                                           : opal::render_plan_text(shown));
    if (!shown.planned.fits && (starter != nullptr || json))
        opal::print(stderr, "hwsplit: " + opal::shortfall_sentence(shown) + "\n");
    return shown.planned.fits ? fine : warned;
}

} // namespace hwsplit::tool
