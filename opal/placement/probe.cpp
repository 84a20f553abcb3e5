#include "opal/placement/probe.hpp"

#include "opal/binding/binding.hpp"
#include "opal/binding/node.hpp"
#include "opal/system/kernel_file.hpp"
#include "opal/text/text.hpp"
#include "opal/topology/discovery.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

namespace hwsplit::opal {
namespace {

bool bears_on_placement(std::string_view name) {
    return bears_on_threads(name) || bears_on_gpus(name);
}

// hwloc would need this node's whole topology on every rank for these two questions.
std::pair<int, cpu_set> ask_memory_policy(unsigned long flags) {
    std::array<unsigned long, 64> mask{};
    int mode = MPOL_DEFAULT;
    syscall(SYS_get_mempolicy, &mode, mask.data(), sizeof mask * CHAR_BIT, nullptr, flags);
    return {mode, cpu_set::from_mask(mask)};
}

std::vector<int> numbers_in(const cpu_set& nodes) {
    std::vector<int> numbers;
    for (int node = nodes.first(); node >= 0; node = nodes.next(node))
        numbers.push_back(node);
    return numbers;
}

memory_policy this_memory_policy() {
    // These two came with Linux 5.15 and 6.9.
    constexpr int preferred_many = 5;
    constexpr int weighted_interleave = 6;
    const auto [flagged_mode, nodes] = ask_memory_policy(0);
    const int mode = flagged_mode & ~MPOL_MODE_FLAGS;
    memory_policy policy;
    // Relative numbers are not the kernel's own, and "preferred" without a node means local.
    if ((flagged_mode & MPOL_F_RELATIVE_NODES) == 0 && !nodes.empty()) {
        if (mode == MPOL_BIND)
            policy.mode = memory_mode::bind;
        else if (mode == MPOL_PREFERRED || mode == preferred_many)
            policy.mode = memory_mode::preferred;
        else if (mode == MPOL_INTERLEAVE || mode == weighted_interleave)
            policy.mode = memory_mode::interleave;
        policy.nodes = numbers_in(nodes);
    }
    const std::string with_memory(trimmed(kernel_file("/sys/devices/system/node/has_memory")));
    if (const cpu_set allowed = ask_memory_policy(MPOL_F_MEMS_ALLOWED).second;
        !with_memory.empty() && !allowed.contains(cpu_set::from_list(with_memory)))
        policy.allowed = numbers_in(allowed);
    return policy;
}

std::vector<memory_node> memory_nodes_in(hwloc_topology_t source) {
    // A described topology need not say how much memory there is.
    const bool has_sizes = hwloc_get_root_obj(source)->total_memory > 0;
    std::vector<memory_node> nodes;
    for (hwloc_obj_t node = nullptr;
         (node = hwloc_get_next_obj_by_type(source, HWLOC_OBJ_NUMANODE, node)) != nullptr;)
        if (node->os_index < cpu_limit && hwloc_bitmap_iszero(node->cpuset) == 0)
            nodes.push_back({static_cast<int>(node->os_index), cpu_set(node->cpuset),
                             node->attr->numanode.local_memory > 0 || !has_sizes});
    std::ranges::sort(nodes, {}, &memory_node::number);
    return nodes;
}

} // namespace

placement probe_rank(std::optional<activity> observed) {
    placement own;
    own.started_by = &this_launcher();
    own.nodes.push_back({this_node_name()});

    const observation seen = observe();
    rank_context context{variables_where(bears_on_placement), seen.problem};
    context.gpus = read_gpu_access(context.variables);
    context.memory = this_memory_policy();
    for (const char* name : own.started_by->recorded_variables())
        if (const char* value = std::getenv(name))
            context.variables.emplace(name, value);

    placed_rank rank{0, unknown, unknown, own.add(context)};
    if (const network_location where = this_network_location(); where != network_location())
        rank.network = own.add(where);
    if (seen.binding) {
        cpu_set allowed = this_machine().allowed();
        // The kernel's cgroups and NUMA nodes have no bearing on some other machine's topology.
        if (!this_machine().described_allowed)
            allowed |= own.started_by->job_cpus().value_or(cpu_set());
        else if (observed)
            observed->memory.clear();
        rank.binding = own.add(*seen.binding);
        rank.allowed = own.add(allowed);
    }
    if (observed && !observed->threads.empty())
        rank.activity = own.add(std::move(*observed));
    own.ranks.push_back(rank);
    return own;
}

void probe_hardware(placement& own) try {
    const hwloc_view view = hwloc_view::discover(contents::cpus_and_pci);
    own.machines.push_back(
        {this_machine().layout, peripherals_of(view.get()), memory_nodes_in(view.get())});
    own.nodes[0].hardware = 0;
    own.nodes[0].memory = hwloc_get_root_obj(view.get())->total_memory;
} catch (const unreadable& failure) {
    rank_context context = own.contexts[own.ranks[0].context];
    context.problem = failure.what();
    own.ranks[0].context = own.add(context);
}

hardware hardware_in(hwloc_topology_t source) {
    return {topology_of(source), peripherals_of(source), memory_nodes_in(source)};
}

} // namespace hwsplit::opal
