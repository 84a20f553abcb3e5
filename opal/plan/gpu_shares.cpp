#include "opal/plan/gpu_shares.hpp"

#include <algorithm>
#include <tuple>

namespace hwsplit::opal {
namespace {

cpu_set widened(const topology& layout, resource type, const cpu_set& cpus) {
    cpu_set all;
    for (const instance& each : layout.instances(type))
        if (each.cpus.intersects(cpus))
            all |= each.cpus;
    return all;
}

// GPUs with the same local CPUs are interchangeable. Giving them out in order lets neighbouring
// ranks share one, as users expect.
void order_equal_gpus(const hardware& node, std::vector<planned_rank>& ranks) {
    std::map<std::size_t, std::vector<std::size_t*>> slots_by_first_equal;
    for (planned_rank& rank : ranks) {
        std::size_t first = 0;
        while (node.devices[first].local != node.devices[rank.gpus[0]].local)
            ++first;
        slots_by_first_equal[first].push_back(rank.gpus.data());
    }
    for (const auto& [first, slots] : slots_by_first_equal) {
        device_list sorted;
        for (const std::size_t* slot : slots)
            sorted.push_back(*slot);
        std::ranges::sort(sorted);
        for (std::size_t turn = 0; turn < slots.size(); ++turn)
            *slots[turn] = sorted[turn];
    }
}

} // namespace

gpu_shares::gpu_shares(const hardware& node, const plan_request& request)
    : gpus_per_rank_(request.gpus_per_rank), ranks_left_(request.ranks) {
    if (gpus_per_rank_ == 0)
        return;
    for (const std::size_t position : request.gpus) {
        const cpu_set& local = node.devices[position].local;
        gpus_.push_back({&local, widened(node.layout, resource::numa_node, local),
                         widened(node.layout, resource::package, local), local.size()});
    }
    const auto count = static_cast<int>(gpus_.size());
    least_load_ = ranks_left_ * gpus_per_rank_ / count;
    heavier_left_ = ranks_left_ * gpus_per_rank_ % count;
}

nearness_list gpu_shares::nearness_of(const cpu_set& cpus) const {
    nearness_list distances;
    distances.reserve(gpus_.size());
    for (const gpu& device : gpus_)
        distances.push_back(!device.packages.intersects(cpus) && !device.local->intersects(cpus)
                                ? nearness::far
                            : device.local->contains(cpus)       ? nearness::local
                            : device.local->intersects(cpus)     ? nearness::partly_local
                            : device.numa_nodes.intersects(cpus) ? nearness::same_numa_node
                                                                 : nearness::same_package);
    return distances;
}

std::pair<nearness, int> gpu_shares::best(const nearness_list& distances) const {
    std::pair least(nearness::far, least_load_ + 1);
    for (std::size_t index = 0; index < gpus_.size(); ++index)
        if (room(gpus_[index]) > 0)
            least = std::min(least, {distances[index], gpus_[index].load});
    return least;
}

std::vector<std::size_t> gpu_shares::take(const nearness_list& distances) {
    std::vector<std::size_t> taken;
    while (std::ssize(taken) < gpus_per_rank_) {
        // A rank cannot take a GPU twice, so one with room for all the remaining ranks goes to each
        // of them, once the rank has its nearest. A GPU that few CPUs are near goes before others.
        const auto order = [&](std::size_t index) {
            const gpu& device = gpus_[index];
            const bool closed = room(device) <= 0 || std::ranges::contains(taken, index);
            const bool owed = !taken.empty() && least_load_ - device.load >= ranks_left_;
            const bool urgent = !taken.empty() && room(device) >= ranks_left_;
            return std::tuple(closed, !owed, !urgent, distances[index], device.load, device.width);
        };
        std::size_t chosen = 0;
        auto least = order(chosen);
        for (std::size_t index = 1; index < gpus_.size(); ++index)
            if (const auto other = order(index); other < least) {
                least = other;
                chosen = index;
            }
        if (++gpus_[chosen].load > least_load_)
            --heavier_left_;
        taken.push_back(chosen);
    }
    --ranks_left_;
    return taken;
}

void assign_gpus(const hardware& node, const plan_request& request,
                 std::vector<planned_rank>& ranks) {
    if (request.gpus_per_rank == 0)
        return;
    gpu_shares shares(node, request);
    std::vector<nearness_list> distances;
    distances.reserve(ranks.size());
    for (const planned_rank& rank : ranks)
        distances.push_back(shares.nearness_of(rank.cpus));

    // Near ranks choose first, so that one that is far from every GPU takes what is left.
    for (const nearness limit : {nearness::local, nearness::partly_local, nearness::same_numa_node,
                                 nearness::same_package, nearness::far})
        for (std::size_t index = 0; index < ranks.size(); ++index) {
            device_list& own = ranks[index].gpus;
            if (!own.empty() || shares.best(distances[index]).first > limit)
                continue;
            for (const std::size_t position : shares.take(distances[index]))
                own.push_back(request.gpus[position]);
            std::ranges::sort(own);
        }
    if (request.gpus_per_rank == 1)
        order_equal_gpus(node, ranks);
}

} // namespace hwsplit::opal
