#include "test/opal/plan/nodes.hpp"

#include <algorithm>
#include <set>

using namespace test;

namespace {

const char* const sixteen_cores = "pack:2 numa:2 l3:2 core:2 pu:1";
// One package, whose GPUs hang from its L3 caches in no plain order.
hardware frontier() {
    return node_with_gpus("pack:1 numa:4 l3:2 core:8 pu:1", {6, 7, 2, 3, 0, 1, 4, 5});
}
const char* const frontiers_cpus = "1-7,9-15,17-23,25-31,33-39,41-47,49-55,57-63";

template <class... Counts>
std::string planned(const hardware& node, Counts... counts) {
    return text_of_plan(plan_node(node, request_for(node, counts...)));
}

int touched(const hardware& node, resource type, const cpu_set& binding) {
    return static_cast<int>(
        std::ranges::count_if(node.layout.instances(type),
                              [&](const instance& each) { return each.cpus.intersects(binding); }));
}

} // namespace

TEST(ranks_spread_over_packages_then_numa_nodes_then_caches) {
    const hardware node = synthetic_node(sixteen_cores);
    EXPECT_EQ(planned(node, 2, 1), "0 8");
    EXPECT_EQ(planned(node, 4, 1), "0 4 8 12");
    EXPECT_EQ(planned(node, 6, 1), "0 2 4 8 10 12");
    EXPECT_EQ(planned(node, 4, 3), "0-2 4-6 8-10 12-14");
}

TEST(without_a_thread_count_ranks_get_equal_shares_that_respect_numa_nodes) {
    const hardware node = synthetic_node(sixteen_cores);
    EXPECT_EQ(planned(node, 1), "0-15");
    EXPECT_EQ(planned(node, 2), "0-7 8-15");
    EXPECT_EQ(planned(node, 3), "0-3 4-7 8-11");
    EXPECT_EQ(planned(node, 5), "0-1 2-3 4-5 8-9 12-13");
}

TEST(a_rank_straddles_numa_nodes_before_it_shares_a_core) {
    EXPECT_EQ(planned(synthetic_node("pack:2 numa:1 core:3 pu:2"), 3, 2), "0-3 4-5,10-11 6-9");
}

TEST(ranks_wider_than_a_numa_node_keep_to_their_own) {
    EXPECT_EQ(planned(synthetic_node(sixteen_cores), 2, 6), "0-5 8-13");
    EXPECT_EQ(planned(synthetic_node("pack:1 numa:4 core:4 pu:1"), 2, 5), "0-4 8-12");
}

TEST(threads_that_outnumber_the_cores_leave_none_idle) {
    const hardware node = synthetic_node("pack:2 numa:1 core:4 pu:2");
    EXPECT_EQ(planned(node, 4, 3), "0-3 4-7 8-11 12-15");
    EXPECT_EQ(planned(node, 10, 1), "0 1 2-3 4-5 6-7 8 9 10-11 12-13 14-15");
    EXPECT_EQ(planned(synthetic_node("pack:2 numa:2 core:2 pu:2"), 2, 5), "0-7 8-15");
    EXPECT(plan_node(node, request_for(node, 4, 3)).shares_cores);
    EXPECT(!plan_node(node, request_for(node, 4, 2)).shares_cores);
}

TEST(each_rank_gets_the_gpu_of_its_cache_despite_reserved_cores) {
    EXPECT_EQ(planned(frontier(), 8, std::nullopt, 1, frontiers_cpus),
              "1-7/4 9-15/5 17-23/2 25-31/3 33-39/6 41-47/7 49-55/0 57-63/1");
    EXPECT_EQ(planned(frontier(), 4, 14, 2, frontiers_cpus),
              "1-7,9-15/4,5 17-23,25-31/2,3 33-39,41-47/6,7 49-55,57-63/0,1");
}

TEST(ranks_gather_beside_the_gpus_while_there_is_room) {
    const hardware node = node_with_gpus("pack:2 numa:1 l3:1 core:4 pu:1", {1, 1});
    EXPECT_EQ(planned(node, 4, 1, 1), "4/0 5/0 6/1 7/1");
    EXPECT_EQ(planned(node, 3, 2, 1), "0-1/0 4-5/0 6-7/1");
    EXPECT_EQ(planned(node, 2, 1, 0), "0 4");
}

TEST(ranks_with_several_gpus_share_near_ones) {
    const hardware node = node_with_gpus("pack:2 numa:1 l3:1 core:3 pu:1", {0, 0, 0, 1, 1, 1});
    EXPECT_EQ(planned(node, 6, 1, 2), "0/0,1 1/0,2 2/1,2 3/3,4 4/3,5 5/4,5");
}

TEST(fast_cores_come_first_within_each_cache) {
    const auto piece = [](resource type, const char* list, int efficiency = 0) {
        return part{type, cpu_set::from_list(list), {}, efficiency};
    };
    const hardware node{
        topology({piece(resource::machine, "0-7"), piece(resource::l3_cache, "0-3"),
                  piece(resource::l3_cache, "4-7"), piece(resource::cpu_kind, "0-1,4-5", 0),
                  piece(resource::cpu_kind, "2-3,6-7", 1)}),
        {}};
    EXPECT_EQ(planned(node, 2, 2), "2-3 6-7");
    EXPECT_EQ(planned(node, 4, 1), "2 3 6 7");
}

TEST(what_cannot_fit_loses_threads_before_ranks) {
    const hardware node = synthetic_node("pack:2 numa:1 core:2 pu:1");
    for (const auto& [ranks, threads, expected] :
         {std::tuple(2, 3, "0-1 2-3"), std::tuple(5, 1, "0 1 2 3")}) {
        const plan smaller = plan_node(node, request_for(node, ranks, threads));
        EXPECT(!smaller.fits);
        EXPECT_EQ(text_of_plan(smaller), expected);
    }
    EXPECT(!plan_node(node, request_for(node, 1, 1, 1)).fits);
    EXPECT_SAYS(thrown<std::invalid_argument>([&] { planned(node, 1, 1, 0, "9"); }), "none of");
}

TEST(plans_on_random_machines_keep_the_rules) {
    for (long seed = 0; seed < setting("HWSPLIT_TEST_SEEDS", 1) * 1000; ++seed) {
        std::mt19937 random(static_cast<unsigned>(seed));
        const auto [node, request] = random_request(random);
        const plan result = plan_node(node, request);
        const auto require = [&, &offered = request.cpus](bool holds, const char* rule) {
            if (!holds)
                expect(false, __FILE__, __LINE__,
                       "seed " + std::to_string(seed) + ": " + rule + ": " + text_of_plan(result) +
                           " of " + offered.list() + " for " + std::to_string(result.threads));
        };
        require(result.fits && std::ssize(result.ranks) == request.ranks, "keeps its ranks");
        require(result.threads == request.threads.value_or(result.threads), "keeps its threads");

        const int cores = touched(node, resource::core, request.cpus);
        const bool crowded = request.ranks * result.threads > cores;
        cpu_set used;
        int cores_summed = 0;
        int within_numa_node = 0;
        std::map<std::size_t, int> loads;
        for (const planned_rank& rank : result.ranks) {
            require(request.cpus.contains(rank.cpus), "stays within the usable CPUs");
            require(!used.intersects(rank.cpus), "shares no CPU");
            require(rank.cpus.size() >= result.threads, "has a CPU for each thread");
            used |= rank.cpus;
            const int own_cores = touched(node, resource::core, rank.cpus);
            require(own_cores == result.threads || (crowded && own_cores < result.threads),
                    "has no idle core");
            cores_summed += own_cores;
            within_numa_node += node.layout.enclosing(resource::numa_node, rank.cpus) ? 1 : 0;
            require(std::ssize(std::set(rank.gpus.begin(), rank.gpus.end())) ==
                        request.gpus_per_rank,
                    "has its GPUs");
            for (const std::size_t gpu : rank.gpus)
                ++loads[gpu];
        }
        require(touched(node, resource::core, used) == (crowded ? cores : cores_summed),
                "shares no core while another is free");

        int room = 0;
        for (const instance& memory : node.layout.instances(resource::numa_node)) {
            cpu_set usable = memory.cpus;
            usable &= request.cpus;
            room += touched(node, resource::core, usable) / result.threads;
        }
        cpu_set without_memory = request.cpus;
        for (const instance& memory : node.layout.instances(resource::numa_node))
            without_memory -= memory.cpus;
        require(crowded || !without_memory.empty() ||
                    within_numa_node == std::min(room, request.ranks),
                "straddles no more than it must");
        for (const std::size_t one : request.gpus)
            for (const std::size_t other : request.gpus)
                require(loads[one] <= loads[other] + 1, "loads the GPUs evenly");
    }
}
