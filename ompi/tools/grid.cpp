// hwsplit grid: the mapping of hwsplit_cart_create between nodes, without a job.
#include "ompi/tools/command_line.hpp"
#include "ompi/tools/once_for_job.hpp"
#include "ompi/tools/subcommands.hpp"
#include "opal/cart/notation.hpp"
#include "opal/cart/picture.hpp"
#include "opal/cart/summary.hpp"
#include "opal/render/terminal.hpp"
#include "opal/system/environment.hpp"
#include "opal/system/file.hpp"

#include <algorithm>

namespace hwsplit::tool {
namespace {

namespace cart = opal::cart;

struct grid_options {
    std::optional<std::string> dims;
    std::optional<std::string> mesh;
    std::optional<std::string> periods;
    std::optional<std::string> tasks_per_node;
    std::optional<std::string> hosts;
    std::optional<std::string> hostfile;
    std::optional<std::string> svg;
    bool periodic = false;
    bool json = false;
};

grid_options parse_options(int argc, char** argv) {
    grid_options chosen;
    command_line line("hwsplit grid",
                      "Orders the ranks of a grid for the least traffic between nodes.");
    line.add_text("--dims", "AxB...", chosen.dims, "Ranks in each dimension; a 0 is chosen");
    line.add_text("--tasks-per-node", "LIST", chosen.tasks_per_node,
                  "Such as '128(x10),64' (else SLURM_TASKS_PER_NODE)");
    line.add_flag("--periodic", chosen.periodic, "Every dimension is periodic");
    line.add_text("--periods", "1x0...", chosen.periods, "1 for each periodic dimension, else 0");
    line.add_text("--mesh", "AxB...", chosen.mesh, "Size of the problem; a face weighs its area");
    line.add_output_file("--hostfile", chosen.hostfile,
                         "Write each rank's host, for Slurm, Open MPI and MPICH");
    line.add_text("--hosts", "LIST", chosen.hosts,
                  "The nodes' names, as 'node[01-11]' (else SLURM_JOB_NODELIST)");
    line.add_output_file("--svg", chosen.svg, "Draw the grid");
    line.add_flag("--json", chosen.json, "Print JSON, with the node of each position");
    line.require("--dims");
    line.exclude("--periodic", "--periods");
    line.parse(argc, argv);
    return chosen;
}

template <class Parse>
auto option_or_slurm(const std::optional<std::string>& value, const std::string& option,
                     const char* variable, Parse parse) {
    if (value)
        return parse(*value, option);
    if (opal::environment(variable).empty())
        throw std::invalid_argument(option + " is needed, since " + variable + " is not set");
    return parse(opal::environment(variable), variable);
}

void require_count(const char* what, std::size_t count, const char* other, std::size_t wanted) {
    if (count != wanted)
        throw std::invalid_argument(what + (" number " + std::to_string(count)) + ", but " + other +
                                    " number " + std::to_string(wanted));
}

cart::grid_request request_of(const grid_options& chosen) {
    const std::vector<int> dims = cart::parse_dims(chosen.dims.value_or(""), "--dims");
    std::vector<int> periods(dims.size(), chosen.periodic ? 1 : 0);
    if (chosen.periods)
        periods = cart::parse_dims(*chosen.periods, "--periods");
    require_count("the entries of --periods", periods.size(), "those of --dims", dims.size());
    if (std::ranges::max(periods) > 1)
        throw std::invalid_argument("--periods takes 1 or 0 for each dimension, as 1x1x0");
    std::vector<double> mesh;
    if (chosen.mesh) {
        mesh = cart::parse_mesh(*chosen.mesh, "--mesh");
        require_count("the entries of --mesh", mesh.size(), "those of --dims", dims.size());
    }
    return cart::make_grid_request(static_cast<int>(dims.size()), dims.data(), periods.data(),
                                   chosen.mesh ? mesh.data() : nullptr);
}

int write_grid(const grid_options& chosen) {
    const cart::grid_request request = request_of(chosen);
    const std::vector<int> tasks =
        option_or_slurm(chosen.tasks_per_node, "--tasks-per-node", "SLURM_TASKS_PER_NODE",
                        cart::parse_tasks_per_node);
    std::vector<std::string> hosts;
    if (chosen.hostfile || chosen.hosts) {
        hosts = option_or_slurm(chosen.hosts, "--hosts", "SLURM_JOB_NODELIST", cart::parse_hosts);
        require_count("the hosts", hosts.size(), "the nodes with tasks", tasks.size());
    }
    const cart::numbering grid = cart::number_grid(request, tasks);
    const std::vector<std::string> summary = cart::summary_of(grid);
    if (chosen.hostfile)
        opal::replace_file(*chosen.hostfile, cart::host_of_each_rank(grid, hosts));
    if (chosen.svg)
        opal::replace_file(*chosen.svg, cart::draw_grid(grid, summary));
    if (chosen.hostfile == "/dev/stdout" || chosen.svg == "/dev/stdout")
        return fine;
    opal::print(stdout,
                chosen.json ? cart::grid_as_json(grid) : cart::grid_as_text(grid, chosen.hostfile));
    return fine;
}

} // namespace

int run_grid(int argc, char** argv) {
    const grid_options chosen = parse_options(argc, argv);
    return run_once_for_job([&] { return write_grid(chosen); });
}

} // namespace hwsplit::tool
