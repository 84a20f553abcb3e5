#include "opal/plan/own_share.hpp"

#include "opal/binding/binding.hpp"
#include "opal/plan/cores.hpp"
#include "opal/plan/launch.hpp"
#include "opal/system/environment.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <system_error>

namespace hwsplit::opal {
namespace {

std::string short_list(const cpu_set& cpus) {
    return abridged(cpus.list(), 40);
}

local_rank own_local_rank(const launcher& starter, const plan_choices& chosen) {
    if (const std::optional<local_rank> found = starter.rank_on_node())
        return *found;
    if (!chosen.cpus)
        throw std::runtime_error("no launcher gives this process a rank on its node; start it with "
                                 "mpirun, mpiexec or srun, or give it CPUs of its own with --cpus");
    return {0, 1};
}

// Ranks that each planned within a binding of their own would not have one plan.
cpu_set cpus_to_share(const launcher& starter, const offered_node& node,
                      const plan_choices& chosen) {
    if (chosen.cpus) {
        cpu_set cpus = *chosen.cpus;
        if ((cpus &= node.cpus).empty())
            throw std::runtime_error("--cpus names none of the CPUs that the cgroup allows, " +
                                     short_list(node.cpus));
        return cpus;
    }
    cpu_set binding = read_binding({node.parts.layout, true, {}}, scope::thread);
    binding &= node.cpus;
    if (binding != node.cpus && !starter.is_shared_binding(binding))
        throw std::runtime_error(std::format(
            "this rank is bound to CPUs {} of the job's {} already; launch with {}, or name the "
            "CPUs for all of the node's ranks with --cpus",
            short_list(binding), short_list(node.cpus), starter.unbinding_advice()));
    return binding;
}

// If so, ranks that each plan for another GPU still get different CPUs.
bool all_fit_beside_any_gpu(const hardware& node, const plan_request& request) {
    const device_list all = gpus_of(node);
    return request.threads && std::ranges::all_of(all, [&](std::size_t gpu) {
               const cpu_set& local = node.devices[gpu].local;
               plan_request beside = request;
               beside.gpus = {gpu};
               return std::ranges::all_of(
                          plan_node(node, beside).ranks,
                          [&](const planned_rank& rank) { return local.contains(rank.cpus); }) &&
                      std::ranges::none_of(all, [&](std::size_t other) {
                          return node.devices[other].local != local &&
                                 node.devices[other].local.intersects(local);
                      });
           });
}

// Another rank may then see other GPUs, and would make another plan of them.
bool gpus_may_differ_by_rank(const launcher& starter, const gpu_visibility& visible,
                             const plan_choices& chosen, const plan_request& request) {
    return request.ranks > 1 && visible.chosen &&
           (starter.chose_gpus_by_rank() || (!chosen.gpus && request.gpus.size() == 1));
}

void add_openmp_variables(const topology& layout, int threads, own_share& share) {
    const auto set_if_unset = [&](const char* name, std::string value) {
        if (trimmed(environment(name)).empty())
            share.variables.push_back({name, std::move(value)});
    };
    set_if_unset("OMP_NUM_THREADS", std::to_string(threads));
    // Places would override these, or be a second opinion beside them.
    if (!environment("GOMP_CPU_AFFINITY").empty() || !environment("KMP_AFFINITY").empty() ||
        folded(environment("OMP_PROC_BIND")) == "false")
        return;
    const bool has_cores = std::ssize(usable_cores(layout, share.cpus)) >= threads;
    set_if_unset("OMP_PLACES", has_cores ? "cores" : "threads");
    set_if_unset("OMP_PROC_BIND", "spread");
}

int threads_in_environment() {
    const std::string_view text = trimmed(environment("OMP_NUM_THREADS"));
    int threads = 0;
    std::from_chars(text.begin(), text.end(), threads);
    return threads;
}

} // namespace

own_share find_own_share(const plan_choices& chosen) {
    const launcher& starter = this_launcher();
    const local_rank own = own_local_rank(starter, chosen);
    offered_node node = this_offered_node(chosen.gpus != 0);
    const gpu_visibility visible =
        node.gpus.empty() ? gpu_visibility() : own_gpu_visibility(node.parts);
    own_share share;
    if (!visible.doubt.empty()) {
        const std::string problem = "cannot tell which GPUs the job has, because " + visible.doubt;
        if (chosen.gpus)
            throw std::runtime_error(problem + "; --gpus 0 leaves them as they are");
        share.notes.push_back(problem + "; leaving them as they are");
    }
    node.gpus = visible.doubt.empty() ? visible.devices() : device_list();

    plan_request request = request_of(node, chosen, own.count);
    request.cpus = cpus_to_share(starter, node, chosen);
    if (request.gpus_per_rank <= std::ssize(request.gpus) &&
        gpus_may_differ_by_rank(starter, visible, chosen, request) &&
        (request.gpus.size() > 1 || !all_fit_beside_any_gpu(node.parts, request)))
        request.gpus_per_rank = 0;
    if (request.gpus.empty() && request.gpus_per_rank > 0)
        throw std::runtime_error("--gpus asks for a GPU, but the job has none on this node");
    plan planned = plan_node(node.parts, request);
    if (!planned.fits)
        throw std::runtime_error("the job's " + shortfall_of(node.parts, request, planned) +
                                 " on this node; they can hold " + counts_of(planned));

    planned_rank& rank = planned.ranks[static_cast<std::size_t>(own.index)];
    share.cpus = std::move(rank.cpus);
    if (!rank.gpus.empty())
        share.variables = select_gpus(node.parts.devices, visible, rank.gpus);
    add_openmp_variables(node.parts.layout, planned.threads, share);
    if (const int threads = threads_in_environment(); threads > share.cpus.size())
        share.notes.push_back(
            std::format("OMP_NUM_THREADS asks for {} threads, which must take turns on {}", threads,
                        counted(static_cast<std::size_t>(share.cpus.size()), "CPU")));
    if (own.index != 0)
        share.notes.clear();
    return share;
}

void apply(const own_share& share) {
    constexpr int bits_in_word = sizeof(unsigned long) * CHAR_BIT;
    std::vector<unsigned long> mask(static_cast<std::size_t>(share.cpus.last() / bits_in_word + 1));
    hwloc_bitmap_to_ulongs(share.cpus.bits(), static_cast<unsigned>(mask.size()), mask.data());
    if (sched_setaffinity(0, mask.size() * sizeof mask[0],
                          reinterpret_cast<const cpu_set_t*>(mask.data())) != 0)
        throw std::system_error(errno, std::generic_category(),
                                "cannot bind to CPUs " + short_list(share.cpus));
    for (const auto& [name, value] : share.variables)
        if ((value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str())) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot set " + name);
}

} // namespace hwsplit::opal
