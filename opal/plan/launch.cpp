#include "opal/plan/launch.hpp"

#include "opal/plan/cores.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>
#include <utility>

namespace hwsplit::opal {
namespace {

cpu_set on_node(const hardware& node, cpu_set cpus) {
    return cpus &= node.layout.cpus();
}

// The cores or CPUs of one instance, in hwloc's order.
using unit_row = std::vector<cpu_set>;

// A row for each instance. None if some instance has no usable core, or some core no instance:
// a launcher may or may not count those.
std::vector<unit_row> rows_of(const topology& layout, const std::vector<usable_core>& cores,
                              resource within, resource unit) {
    std::vector<unit_row> rows;
    const instance* last = nullptr;
    for (const usable_core& core : cores) {
        const instance* holder = layout.holding(within, core.cpus.front());
        if (holder == nullptr)
            return {};
        if (std::exchange(last, holder) != holder)
            rows.emplace_back();
        for (const int cpu : core.cpus) {
            if (unit == resource::pu || cpu == core.cpus.front())
                rows.back().emplace_back();
            rows.back().back().insert(cpu);
        }
    }
    return rows.size() == layout.instances(within).size() ? rows : std::vector<unit_row>();
}

// The blocks that the first row suggests, if they give every binding.
std::optional<even_blocks> blocks_in(const std::vector<unit_row>& rows, resource within,
                                     resource unit, const std::vector<cpu_set>& bindings) {
    if (rows.empty() || bindings.size() % rows.size() != 0)
        return std::nullopt;
    const std::size_t ranks = bindings.size() / rows.size();
    const unit_row& first = rows.front();
    const auto is_in = [](const cpu_set& binding) {
        return [&binding](const cpu_set& each) { return each.intersects(binding); };
    };
    const auto width = static_cast<std::size_t>(std::ranges::count_if(first, is_in(bindings[0])));
    const std::size_t stride =
        ranks == 1 ? width
                   : static_cast<std::size_t>(std::ranges::find_if(first, is_in(bindings[1])) -
                                              first.begin());
    for (std::size_t rank = 0; rank < bindings.size(); ++rank) {
        const unit_row& row = rows[rank / ranks];
        const std::size_t start = rank % ranks * stride;
        if (start + std::max(width, stride) > row.size())
            return std::nullopt;
        cpu_set block;
        for (std::size_t offset = 0; offset < width; ++offset)
            block |= row[start + offset];
        if (block != bindings[rank])
            return std::nullopt;
    }
    return even_blocks{within, static_cast<int>(ranks), unit, static_cast<int>(width),
                       static_cast<int>(stride)};
}

// hwloc's groups, which `topology` lacks, could reorder cores that are numbered in another way.
bool order_is_certain(const std::vector<usable_core>& cores) {
    return std::ranges::adjacent_find(cores, [](const usable_core& left, const usable_core& right) {
               return left.package == right.package && left.cpus.front() > right.cpus.front();
           }) == cores.end();
}

// Launchers count HBM and CXL memory as more NUMA nodes, with the same cores again, and drop a
// NUMA node that has no memory.
bool has_plain_numa_nodes(const hardware& node) {
    return node.memory_nodes.size() == node.layout.instances(resource::numa_node).size() &&
           std::ranges::all_of(node.memory_nodes, &memory_node::has_memory);
}

std::vector<even_blocks> regular_forms(const hardware& node, const std::vector<usable_core>& cores,
                                       const std::vector<cpu_set>& bindings) {
    std::vector<even_blocks> forms;
    if (node.layout.instances(resource::core).empty() || !order_is_certain(cores))
        return forms;
    for (const resource unit : {resource::core, resource::pu})
        for (const resource within :
             {resource::package, resource::numa_node, resource::l3_cache, resource::machine})
            if (within != resource::numa_node || has_plain_numa_nodes(node))
                if (const auto found = blocks_in(rows_of(node.layout, cores, within, unit), within,
                                                 unit, bindings))
                    forms.push_back(*found);
    return forms;
}

std::string bind_command(const hardware& node, const plan_request& request, const plan& planned,
                         const launch_conditions& conditions) {
    std::string command = "hwsplit bind";
    if (request.threads)
        command += std::format(" --threads {}", planned.threads);
    if (planned.gpus_per_rank > 0 || !gpus_of(node).empty())
        command += std::format(" --gpus {}", planned.gpus_per_rank);
    if (const cpu_set usable = on_node(node, request.cpus);
        usable != on_node(node, conditions.job_cpus))
        command += " --cpus " + usable.list();
    return command + " --";
}

std::string counts_of(std::size_t ranks, int threads, int gpus) {
    return counted(ranks, "rank") + " of " + counted(static_cast<std::size_t>(threads), "thread") +
           (gpus > 0 ? " and " + counted(static_cast<std::size_t>(gpus), "GPU") : "");
}

} // namespace

node_bindings bindings_of(const hardware& node, const plan_request& request, const plan& planned,
                          const launch_conditions& conditions) {
    node_bindings wanted;
    for (const planned_rank& rank : planned.ranks)
        wanted.bindings.push_back(rank.cpus);
    const std::vector<usable_core> seen = usable_cores(node.layout, conditions.job_cpus);
    for (const usable_core& core : usable_cores(node.layout, request.cpus)) {
        ++wanted.cores;
        wanted.cpus += static_cast<int>(core.cpus.size());
    }
    // A launcher counts from all that it sees, and knows nothing of a narrower request.
    if (on_node(node, request.cpus) == on_node(node, conditions.job_cpus))
        wanted.regular = regular_forms(node, seen, wanted.bindings);
    wanted.has_every_cpu = conditions.job_cpus.contains(node.layout.cpus());
    // Sites reserve a few cores of each node for the system, and always the same ones.
    wanted.cpu_numbers_last =
        4 * seen.size() >= 3 * usable_cores(node.layout, node.layout.cpus()).size();
    wanted.on_every_node = conditions.nodes_alike;
    wanted.spans_packages = std::ranges::any_of(wanted.bindings, [&](const cpu_set& cpus) {
        const instance* package = node.layout.holding(resource::package, cpus.first());
        return package != nullptr && !package->cpus.contains(cpus);
    });
    wanted.shares_cores = planned.shares_cores;
    wanted.chooses_gpus = planned.gpus_per_rank > 0;
    wanted.variables = conditions.variables;
    return wanted;
}

std::string launch_options(const launcher& starter, const hardware& node,
                           const plan_request& request, const plan& planned,
                           const launch_conditions& conditions) {
    const node_bindings wanted = bindings_of(node, request, planned, conditions);
    if (wanted.on_every_node && !wanted.chooses_gpus)
        if (auto options = starter.binding_options(wanted);
            options && options->size() <= conditions.length_limit)
            return std::move(*options);
    const std::string unbound = starter.unbound_options(wanted);
    return unbound + (unbound.empty() ? "" : " ") +
           bind_command(node, request, planned, conditions);
}

std::string shortfall_of(const hardware& node, const plan_request& request, const plan& planned) {
    const cpu_set usable = on_node(node, request.cpus);
    const bool lacks_gpus = planned.gpus_per_rank < request.gpus_per_rank;
    return counted(static_cast<std::size_t>(usable.size()), "CPU") +
           (lacks_gpus ? " and " + counted(request.gpus.size(), "GPU") : "") + " cannot hold " +
           counts_of(static_cast<std::size_t>(request.ranks), request.threads.value_or(1),
                     lacks_gpus ? request.gpus_per_rank : 0);
}

std::string counts_of(const plan& planned) {
    return counts_of(planned.ranks.size(), planned.threads, planned.gpus_per_rank);
}

} // namespace hwsplit::opal
