#include "opal/plan/plan.hpp"

#include "opal/plan/gpu_shares.hpp"
#include "opal/plan/own_cores.hpp"
#include "opal/plan/shared_cores.hpp"

#include <algorithm>
#include <numeric>

namespace hwsplit::opal {
namespace {

// The most that each rank can have of NUMA nodes of these sizes, if it lies within one or has its
// own. They hold at least one unit for each rank.
int equal_share(std::vector<int> sizes, int ranks) {
    const auto ranks_held = [&](int share) {
        return std::accumulate(sizes.begin(), sizes.end(), 0,
                               [&](int sum, int size) { return sum + size / share; });
    };
    std::ranges::sort(sizes);
    int within_one = sizes.back();
    while (ranks_held(within_one) < ranks)
        --within_one;
    const auto whole_ones = std::ssize(sizes) / ranks;
    return std::max(within_one, std::accumulate(sizes.begin(), sizes.begin() + whole_ones, 0));
}

} // namespace

plan plan_node(const hardware& node, const plan_request& request) {
    if (request.ranks < 1 || request.threads.value_or(1) < 1 || request.gpus_per_rank < 0)
        throw std::invalid_argument("a plan needs at least one rank, with one thread");
    const std::vector<usable_core> cores = usable_cores(node.layout, request.cpus);
    if (cores.empty())
        throw std::invalid_argument("the node has none of the CPUs that may be used");
    std::vector<int> cores_by_numa_node;
    std::vector<int> cpus_by_numa_node;
    for (const core_list& members : by_numa_node(cores)) {
        cores_by_numa_node.push_back(static_cast<int>(members.size()));
        cpus_by_numa_node.push_back(cpus_of(members).size());
    }
    const auto core_count = static_cast<int>(cores.size());
    const int cpu_count = std::accumulate(cpus_by_numa_node.begin(), cpus_by_numa_node.end(), 0);

    plan_request held = request;
    held.ranks = std::min(request.ranks, cpu_count);
    held.gpus_per_rank = std::min(request.gpus_per_rank, static_cast<int>(request.gpus.size()));
    plan result;
    result.gpus_per_rank = held.gpus_per_rank;
    if (!request.threads)
        result.threads = held.ranks <= core_count ? equal_share(cores_by_numa_node, held.ranks) : 1;
    else if (*request.threads > cpu_count / held.ranks)
        result.threads = equal_share(cpus_by_numa_node, held.ranks);
    else
        result.threads = *request.threads;
    result.fits = held.ranks == request.ranks && held.gpus_per_rank == request.gpus_per_rank &&
                  result.threads == request.threads.value_or(result.threads);
    result.shares_cores = held.ranks * result.threads > core_count;

    const auto place = result.shares_cores ? place_on_shared_cores : place_on_own_cores;
    for (cpu_set& cpus : place(node, held, cores, result.threads))
        result.ranks.push_back({std::move(cpus), {}});
    assign_gpus(node, held, result.ranks);
    return result;
}

device_list gpus_of(const hardware& node) {
    return compute_gpus(node.devices);
}

} // namespace hwsplit::opal
