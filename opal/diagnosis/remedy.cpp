#include "opal/diagnosis/remedy.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

std::size_t at_least_1(std::size_t count) {
    return std::max<std::size_t>(count, 1);
}

std::size_t rounded_up(std::size_t dividend, std::size_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

// Ranks spread evenly over the NUMA nodes, with none across another's. A unit is a core, or a CPU
// if the threads outnumber the cores but not the CPUs.
struct plan {
    explicit plan(const node_state& node)
        : ranks(node.occupants.size()),
          numa_nodes(at_least_1(node.touched(resource::numa_node, node.job_cpus).size())) {
        for (const occupant& each : node.occupants)
            threads = std::max(threads, static_cast<std::size_t>(each.threads));
        const auto cpus = static_cast<std::size_t>(node.job_cpus.size());
        const std::size_t cores = at_least_1(node.cores.size());
        by_core = ranks * threads <= cores || ranks * threads > cpus;
        cpus_in_unit = by_core ? at_least_1(cpus / cores) : 1;
        units_in_numa_node = at_least_1((by_core ? cores : cpus) / numa_nodes);
    }

    bool within_numa_nodes() const { return threads <= units_in_numa_node; }

    std::size_t most_ranks() const {
        return within_numa_nodes() ? units_in_numa_node / threads * numa_nodes
                                   : numa_nodes / rounded_up(threads, units_in_numa_node);
    }

    // The units of each rank, if the ranks take the node in equal blocks.
    std::size_t block() const {
        return ranks <= numa_nodes && !within_numa_nodes()
                   ? numa_nodes / ranks * units_in_numa_node
                   : units_in_numa_node / rounded_up(ranks, numa_nodes);
    }

    // Whether those blocks start where NUMA nodes start, and leave none of them much emptier.
    bool blocks_fit() const {
        const std::size_t in_each = rounded_up(ranks, numa_nodes);
        return in_each == 1 ||
               (units_in_numa_node % in_each == 0 && 2 * ranks >= (2 * numa_nodes - 1) * in_each);
    }

    std::size_t ranks;
    std::size_t numa_nodes;
    std::size_t threads = 1;
    bool by_core;
    std::size_t cpus_in_unit;
    std::size_t units_in_numa_node;
};

std::string options_for(const plan& wanted, const launcher* started_by) {
    const char* unit = wanted.by_core ? "core" : "hwthread";
    const bool within = wanted.within_numa_nodes();
    const std::size_t units = within ? wanted.threads : wanted.block();
    if (started_by == &open_mpi_launcher())
        return fmt::format("{}--map-by {}:PE={} --bind-to {}",
                           wanted.by_core ? "" : "--use-hwthread-cpus ", within ? "numa" : "slot",
                           units, unit);
    if (started_by == &hydra_launcher())
        return fmt::format("{}-bind-to {}:{}", within ? "-map-by numa " : "", unit, units);
    if (started_by == &slurm_launcher())
        return fmt::format("--cpus-per-task={} --cpu-bind={} --distribution=block:block",
                           wanted.block() * wanted.cpus_in_unit,
                           wanted.by_core ? "cores" : "threads");
    return fmt::format("each rank bound to {} of its own, spread evenly over the NUMA nodes",
                       counted(wanted.threads, wanted.by_core ? "core" : "CPU"));
}

} // namespace

std::string remedy_for(const node_state& node, const launcher* started_by) {
    plan wanted(node);
    const std::size_t asked = wanted.ranks;
    const std::size_t most = wanted.most_ranks();
    if (most == 0)
        return fmt::format(
            "Give each rank at most {}, or ask for more cores",
            counted(at_least_1(wanted.units_in_numa_node * wanted.numa_nodes / asked), "thread"));

    wanted.ranks = std::min(asked, most);
    // Slurm deals out cores by socket, and knows no NUMA nodes to take turns among.
    while (started_by == &slurm_launcher() && !wanted.blocks_fit())
        --wanted.ranks;
    if (wanted.ranks == asked)
        return "Launch with " + options_for(wanted, started_by);
    return fmt::format("Use {}{} on each node, with {}",
                       asked > most && wanted.threads > 1 ? "fewer threads, or " : "",
                       counted(wanted.ranks, "rank"), options_for(wanted, started_by));
}

} // namespace hwsplit::opal
