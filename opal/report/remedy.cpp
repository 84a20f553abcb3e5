#include "opal/report/remedy.hpp"

#include "opal/report/folding.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hwsplit::opal {
namespace {

// A unit is a core, or a CPU if the threads outnumber the cores.
struct plan {
    explicit plan(const node_state& node) : ranks(node.occupants.size()) {
        for (const occupant& each : node.occupants)
            threads = std::max(threads, static_cast<std::size_t>(each.threads));
        const auto cpus = static_cast<std::size_t>(node.job_cpus.size());
        const std::size_t cores = std::max<std::size_t>(node.cores.size(), 1);
        too_many = ranks * threads > cpus;
        by_core = ranks * threads <= cores || too_many;
        cpus_in_unit = by_core ? std::max<std::size_t>(cpus / cores, 1) : 1;
        units = by_core ? cores : cpus;
        numa_nodes =
            std::max<std::size_t>(node.touched(resource::numa_node, node.job_cpus).size(), 1);
    }

    std::size_t ranks_in_numa_node() const { return (ranks + numa_nodes - 1) / numa_nodes; }
    bool fits_numa_nodes() const { return ranks_in_numa_node() * threads <= units / numa_nodes; }

    std::size_t ranks;
    std::size_t threads = 1;
    bool too_many;
    bool by_core;
    std::size_t cpus_in_unit;
    std::size_t units;
    std::size_t numa_nodes;
};

// A count of ranks that fills the NUMA nodes evenly, with no rank across another's.
std::size_t ranks_that_fit(const plan& wanted) {
    const std::size_t in_numa_node = wanted.units / wanted.numa_nodes;
    if (wanted.threads <= in_numa_node)
        return in_numa_node / wanted.threads * wanted.numa_nodes;
    return wanted.numa_nodes /
           ((wanted.threads + in_numa_node - 1) / std::max<std::size_t>(in_numa_node, 1));
}

std::string options_for(const plan& wanted, launcher started_by) {
    const char* unit = wanted.by_core ? "core" : "hwthread";
    // Blocks of equal size that start where NUMA nodes start.
    const std::size_t in_numa_node = wanted.units / wanted.numa_nodes;
    const bool within = wanted.fits_numa_nodes();
    const std::size_t share = within ? in_numa_node / wanted.ranks_in_numa_node()
                                     : wanted.numa_nodes / wanted.ranks * in_numa_node;
    switch (started_by) {
    case launcher::open_mpi:
        return fmt::format("{}--map-by {}:PE={} --bind-to {}",
                           wanted.by_core ? "" : "--use-hwthread-cpus ", within ? "numa" : "slot",
                           within ? wanted.threads : share, unit);
    case launcher::hydra:
        return fmt::format("-bind-to {}:{}", unit, share);
    case launcher::slurm:
        return fmt::format("--cpus-per-task={} --cpu-bind={} --distribution=block:block",
                           share * wanted.cpus_in_unit, wanted.by_core ? "cores" : "threads");
    default:
        return fmt::format("each rank bound to {} of its own, spread evenly over the NUMA nodes",
                           counted(wanted.threads, wanted.by_core ? "core" : "CPU"));
    }
}

} // namespace

std::string remedy_for(const node_state& node, launcher started_by) {
    plan wanted(node);
    const std::size_t fitting = ranks_that_fit(wanted);
    if (fitting == 0)
        return fmt::format(
            "Give each rank at most {}, or ask for more cores",
            counted(std::max<std::size_t>(wanted.units / wanted.ranks, 1), "thread"));
    if (wanted.ranks <= fitting)
        return "Launch with " + options_for(wanted, started_by);
    wanted.ranks = fitting;
    return fmt::format("Use {}{} on each node, with {}",
                       wanted.threads > 1 ? "fewer threads, or " : "", counted(fitting, "rank"),
                       options_for(wanted, started_by));
}

} // namespace hwsplit::opal
