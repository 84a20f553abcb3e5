// A rank that is bound across NUMA nodes.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// As a launcher binds by default. The kernel then spreads the ranks over the package's NUMA nodes.
bool is_whole_packages(const node_state& node, const footprint& reach) {
    cpu_set cpus;
    for (const std::size_t package : reach.packages)
        cpus |= node.index.machine.layout.instances(resource::package)[package].cpus;
    return !reach.packages.empty() &&
           node.index.footprints.of(cpus &= node.job_cpus.cpus).cores == reach.cores;
}

// With half as many ranks across NUMA nodes, or with none across packages where some are now.
bool plan_is_clearly_better(const node_state& node, const local_ranks& straddling) {
    const indexed_plan& best = node.plan_for(node.threads, node.gpus_per_rank);
    const auto planned_across = [&](positions footprint::* domains) {
        return static_cast<std::size_t>(std::ranges::count_if(
            best.bindings, [&](const footprint* each) { return (each->*domains).size() > 1; }));
    };
    const bool across_packages = std::ranges::any_of(
        straddling, [&](std::size_t local) { return node.rank(local).reach->packages.size() > 1; });
    return best.fits && (2 * planned_across(&footprint::numa_nodes) <= straddling.size() ||
                         (across_packages && planned_across(&footprint::packages) == 0));
}

// Wider than it need be, as when a package's CPUs were taken to be numbered in a row.
bool spans_packages_in_part(const node_state& node, const footprint& reach) {
    return reach.packages.size() > 1 && !is_whole_packages(node, reach);
}

} // namespace

void check_straddles_numa(const node_state& node, node_findings& found) {
    std::map<const footprint*, local_ranks> by_reach;
    std::size_t unbound = 0;
    for (const std::size_t local : node.known) {
        unbound += node.is_unbound(local) ? 1 : 0;
        if (node.rank(local).reach->numa_nodes.size() > 1)
            by_reach[node.rank(local).reach].push_back(local);
    }
    if (by_reach.empty())
        return;
    std::vector<std::size_t> visitors(node.index.numa_numbers.size());
    for (const std::size_t local : node.known)
        for (const std::size_t numa : node.rank(local).reach->numa_nodes)
            ++visitors[numa];

    local_ranks cutting;
    local_ranks floating;
    local_ranks alone;
    for (const auto& [reach, ranks] : by_reach) {
        if (node.is_unbound(ranks.front()) && (unbound > 1 || node.known.size() == 1))
            continue;
        const bool shares = std::ranges::any_of(
            reach->numa_nodes, [&](std::size_t numa) { return visitors[numa] > 1; });
        local_ranks& list = !shares && !spans_packages_in_part(node, *reach) ? alone
                            : is_whole_packages(node, *reach)                ? floating
                                                                             : cutting;
        list.append_range(ranks);
    }

    const auto add = [&](const char* cause, bool warning, local_ranks& ranks, const char* effect,
                         replan needs, const char* advice = "") {
        std::ranges::sort(ranks);
        const footprint& reach = *node.rank(ranks.front()).reach;
        found.push_back(
            {{finding_code::straddles_numa, cause, warning},
             ranks,
             std::format("{} has {} in {}{}", node.subject({ranks.front()}),
                         counted(reach.cores.size(), "core"), node.numa_nodes_of(reach), effect),
             needs,
             advice});
    };
    if (!cutting.empty() && plan_is_clearly_better(node, cutting))
        add("avoidable", true, cutting, ", so part of its memory is far away.", replan::cpus);
    else if (!cutting.empty())
        add("unavoidable", false, cutting,
            ", so part of its memory is far away. These ranks and threads do not fit much better.",
            replan::no, "Choose a count of threads that divides a NUMA node's cores.");
    if (!floating.empty())
        add("whole packages", false, floating,
            ", which it shares with other ranks, and can drift away from its memory there.",
            replan::cpus);
    if (!alone.empty())
        add("own NUMA nodes", false, alone,
            ", which are its own. That suits threads that first touch their own data.", replan::no,
            "If they do not, use a rank for each NUMA node.");
}

} // namespace hwsplit::opal
