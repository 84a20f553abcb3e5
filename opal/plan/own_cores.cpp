// Ranks are placed one at a time, each in the zone that is best for it at that moment. All ranks
// are of one size, so no choice lowers the number that fit within NUMA nodes.
#include "opal/plan/own_cores.hpp"

#include "opal/plan/gpu_shares.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

namespace hwsplit::opal {
namespace {

// Of a package, a NUMA node, an L3 cache or a zone.
struct usage {
    int free = 0;
    int ranks = 0;
};

// The cores of a zone that share an L3 cache.
struct cache_slice {
    usage* cache;
    // Such cores are the slow ones of a hybrid processor, if others have a cache.
    bool lacks_cache;
    // The fastest first.
    std::deque<const usable_core*> free;
};

// Cores of one package and NUMA node that are equally near to each GPU.
struct zone {
    usage* package;
    usage* numa_node;
    nearness_list gpus;
    usage own;
    std::map<int, cache_slice> slices;
    int top_speed = 0;
};

class core_dealer {
public:
    core_dealer(const hardware& node, const plan_request& request,
                const std::vector<usable_core>& cores, int threads)
        : threads_(threads), gpus_(node, request) {
        for (const core_list& members : by_numa_node(cores))
            add_numa_node(members);
        for (zone& each : zones_) {
            for (auto& [id, slice] : each.slices)
                std::ranges::stable_sort(slice.free, std::greater(), &usable_core::speed);
            update_speed(each);
        }
    }

    core_list place_rank() {
        zone& home = best_zone();
        core_list taken;
        std::vector<usage*> entered;
        for (zone* next = &home; std::ssize(taken) < threads_;) {
            if (next->own.free == 0)
                next = &best_neighbour(home, *next);
            take_from(*next, taken, entered);
        }
        std::ranges::sort(entered);
        entered.erase(std::unique(entered.begin(), entered.end()), entered.end());
        for (usage* each : entered)
            ++each->ranks;
        gpus_.take(home.gpus);
        std::ranges::sort(taken);
        return taken;
    }

private:
    void add_numa_node(const core_list& members) {
        usage* numa_node = &numa_nodes_.emplace_back();
        const auto first_zone = std::ssize(zones_);
        for (const usable_core* core : members) {
            usage* package = &packages_[core->package];
            usage* cache = &caches_[core->l3_cache];
            const nearness_list gpus = gpus_.nearness_of(cpus_of({&core, 1}));
            auto found = std::find_if(zones_.begin() + first_zone, zones_.end(), [&](zone& each) {
                return each.package == package && each.gpus == gpus;
            });
            if (found == zones_.end())
                found = zones_.insert(found, {package, numa_node, gpus, {}, {}});
            auto slice = found->slices.find(core->l3_cache);
            if (slice == found->slices.end())
                slice =
                    found->slices.insert({core->l3_cache, {cache, core->l3_cache < 0, {}}}).first;
            slice->second.free.push_back(core);
            for (usage* each : {package, numa_node, cache, &found->own})
                ++each->free;
        }
    }

    static void update_speed(zone& changed) {
        changed.top_speed = 0;
        for (const auto& [id, slice] : changed.slices)
            if (!slice.free.empty())
                changed.top_speed = std::max(changed.top_speed, slice.free.front()->speed);
    }

    template <class Order>
    zone& first_zone_by(Order order) {
        const auto rank_of = [&](const zone& each) {
            return std::pair(each.own.free == 0, order(each));
        };
        auto best = zones_.begin();
        auto least = rank_of(*best);
        for (auto each = zones_.begin(); each != zones_.end(); ++each)
            if (const auto key = rank_of(*each); key < least) {
                least = key;
                best = each;
            }
        return *best;
    }

    zone& best_zone() {
        return first_zone_by([&](const zone& each) {
            const bool straddles = each.numa_node->free < threads_;
            const bool leaves_package = each.package->free < threads_;
            const bool leaves_zone = each.own.free < threads_;
            auto [distance, load] = gpus_.best(each.gpus);
            if (leaves_zone && distance == nearness::local)
                distance = nearness::partly_local;
            // A rank that must straddle starts where the most is free, to span the fewest.
            return std::tuple(straddles, straddles && leaves_package, distance, load,
                              leaves_package, each.package->ranks, each.numa_node->ranks,
                              straddles ? -each.numa_node->free : 0, leaves_zone, each.own.ranks,
                              -each.top_speed);
        });
    }

    // Where a rank goes on when it has used up the zone `last`.
    zone& best_neighbour(const zone& home, const zone& last) {
        return first_zone_by([&](const zone& each) {
            return std::tuple(each.numa_node != last.numa_node, each.package != home.package,
                              each.package != last.package, each.package->ranks,
                              each.numa_node->ranks, -each.numa_node->free, each.own.ranks);
        });
    }

    // Takes as much as is wanted of one L3 cache.
    void take_from(zone& source, core_list& taken, std::vector<usage*>& entered) {
        const std::size_t wanted = static_cast<std::size_t>(threads_) - taken.size();
        const auto order = [&](const auto& entry) {
            const cache_slice& slice = entry.second;
            const bool is_short = slice.free.size() < wanted;
            return std::tuple(slice.free.empty(), slice.lacks_cache, is_short, slice.cache->ranks,
                              slice.free.empty() ? 0 : -slice.free.front()->speed,
                              is_short ? -std::ssize(slice.free) : 0);
        };
        cache_slice& slice = std::ranges::min_element(source.slices, {}, order)->second;
        const std::size_t count = std::min(wanted, slice.free.size());
        for (std::size_t turn = 0; turn < count; ++turn) {
            taken.push_back(slice.free.front());
            slice.free.pop_front();
        }
        for (usage* each : {source.package, source.numa_node, slice.cache, &source.own}) {
            each->free -= static_cast<int>(count);
            entered.push_back(each);
        }
        update_speed(source);
    }

    int threads_;
    // Only to steer ranks towards GPUs with room. They get theirs once all are placed.
    gpu_shares gpus_;
    std::map<int, usage> packages_;
    std::deque<usage> numa_nodes_;
    std::map<int, usage> caches_;
    std::vector<zone> zones_;
};

} // namespace

std::vector<cpu_set> place_on_own_cores(const hardware& node, const plan_request& request,
                                        const std::vector<usable_core>& cores, int threads) {
    core_dealer dealer(node, request, cores, threads);
    std::vector<core_list> ranks(static_cast<std::size_t>(request.ranks));
    for (core_list& rank : ranks)
        rank = dealer.place_rank();
    std::ranges::sort(ranks);
    std::vector<cpu_set> bindings;
    bindings.reserve(ranks.size());
    for (const core_list& rank : ranks)
        bindings.push_back(cpus_of(rank));
    return bindings;
}

} // namespace hwsplit::opal
