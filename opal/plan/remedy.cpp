#include "opal/plan/remedy.hpp"

#include "opal/plan/cores.hpp"
#include "opal/plan/launch.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// In any order of ranks. Where each thread has a core, one CPU of it is as good as all.
bool has_cpus_of(const topology& layout, const plan& planned,
                 const std::vector<cpu_set>& bindings) {
    // Such bindings overlap, and the many wide ones of an unbound job are slow to compare.
    std::int64_t bound_cpus = 0;
    for (const cpu_set& binding : bindings)
        bound_cpus += binding.size();
    if (bound_cpus > layout.cpus().size())
        return false;
    const auto text_of = [&](const cpu_set& cpus) {
        cpu_set wide = cpus;
        for (int cpu = cpus.first(); cpu >= 0 && !planned.shares_cores; cpu = cpus.next(cpu))
            if (const instance* core = layout.holding(resource::core, cpu))
                wide |= core->cpus;
        return wide.list();
    };
    std::vector<std::string> wanted;
    std::vector<std::string> present;
    std::ranges::transform(planned.ranks, std::back_inserter(wanted), text_of, &planned_rank::cpus);
    std::ranges::transform(bindings, std::back_inserter(present), text_of);
    std::ranges::sort(wanted);
    std::ranges::sort(present);
    return wanted == present;
}

// Where the job is too small but the node is not.
std::optional<std::string> larger_job_for(const hardware& node, const plan_request& request,
                                          const launcher& starter) {
    const int threads = request.threads.value_or(1);
    const auto cores = std::ssize(usable_cores(node.layout, node.layout.cpus()));
    if (threads > cores / request.ranks)
        return std::nullopt;
    return starter.options_for_cores(request.ranks, threads);
}

// The ranks lack CPUs, and would fill at most half of any NUMA node if they had them.
bool is_small_and_cramped(const hardware& node, const plan_request& request, const plan& planned,
                          const observed_launch& observed) {
    const std::vector<usable_core> cores = usable_cores(node.layout, request.cpus);
    return observed.nodes_alike &&
           std::ranges::any_of(
               observed.bindings,
               [&](const cpu_set& cpus) { return cpus.size() < planned.threads; }) &&
           std::ranges::all_of(by_numa_node(cores), [&](const core_list& members) {
               return 2 * request.ranks * planned.threads <= std::ssize(members);
           });
}

} // namespace

std::string remedy_for(const hardware& node, const plan_request& request,
                       const observed_launch& observed) {
    const launcher& starter = observed.started_by;
    const plan planned = plan_node(node, request);
    const bool lacks_cpus =
        std::ssize(planned.ranks) < request.ranks || planned.threads < request.threads.value_or(1);
    const bool in_use =
        planned.gpus_per_rank == 0 && has_cpus_of(node.layout, planned, observed.bindings);
    if (in_use && !lacks_cpus)
        return {};

    // A small job need not spread, and a count of cores is plainer than masks.
    if (planned.fits && planned.gpus_per_rank == 0 &&
        is_small_and_cramped(node, request, planned, observed))
        if (const auto options = starter.options_for_cores(request.ranks, planned.threads))
            return "Launch with " + *options;

    std::string text;
    if (!planned.fits) {
        text = "The job's " + shortfall_of(node, request, planned);
        if (const auto options = larger_job_for(node, request, starter);
            options && lacks_cpus && observed.nodes_alike)
            return text + ", so ask for more. Launch with " + *options;
        text += std::format(", so use {}{}", counts_of(planned),
                            observed.nodes > 1 ? " on each node" : "");
        if (in_use)
            return text + ", bound as they are now.";
        text += ". ";
    }
    const launch_conditions conditions{request.cpus, observed.nodes_alike, observed.variables,
                                       reader_length_limit};
    const std::string options = launch_options(starter, node, request, planned, conditions);
    if (planned.gpus_per_rank > 0)
        text += "Stop choosing each rank's GPU, and let hwsplit do it. ";
    if (!observed.nodes_alike)
        text += "Keep the options that share the ranks among the nodes. ";
    if (*starter.command() == '\0')
        text += "Have the launcher bind nothing. ";
    if (!starter.is_tried())
        text += "These options are from the launcher's documentation, and untried. ";
    return text + starter.preconditions(bindings_of(node, request, planned, conditions)) +
           "Launch with " + options;
}

} // namespace hwsplit::opal
