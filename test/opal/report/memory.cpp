#include "test/opal/report/jobs.hpp"

using namespace test;

namespace {

lists under(const memory_policy& policy, const lists& bindings = spread(), job placed = small()) {
    placed.context.memory = policy;
    return findings(placed.on("a", bindings));
}

} // namespace

TEST(memory_that_is_sent_far_away_is_a_warning) {
    EXPECT_EQ(under({memory_mode::bind, {3}, {}}), lists{"warning memory-far 0-2"});
    EXPECT_EQ(under({memory_mode::preferred, {0}, {}}), lists{"warning memory-far 1-3"});
    EXPECT_EQ(under({memory_mode::local, {}, {0, 1}}), lists{"warning memory-far 2-3"});
    EXPECT_EQ(under({memory_mode::bind, {0, 1, 2, 3}, {}}), lists());
}

TEST(memory_that_is_only_partly_far_is_a_note) {
    EXPECT_EQ(under({memory_mode::interleave, {0, 1, 2, 3}, {}}), lists{"note memory-far 0-3"});
    EXPECT_EQ(under({memory_mode::interleave, {0, 1, 2, 3}, {}}, {"0-15"}), lists());
    EXPECT_EQ(under({memory_mode::bind, {3}, {}}, {"0-15"}), lists{"note memory-far 0"});
    EXPECT_EQ(under({memory_mode::bind, {3}, {}}, {"0-15"}, small().with("OMP_NUM_THREADS", "8")),
              lists{"warning memory-far 0"});
}

TEST(hbm_beside_a_rank_is_near) {
    const job with_hbm = made_up("pack:2 [numa] [numa] core:4 pu:1");
    EXPECT_EQ(under({memory_mode::bind, {1}, {}}, {"0", "4"}, with_hbm),
              lists{"warning memory-far 1"});
    EXPECT_EQ(under({memory_mode::preferred, {1, 3}, {}}, {"0", "4"}, with_hbm), lists());
}

TEST(a_numa_node_without_memory_may_use_its_neighbours) {
    job placed = small();
    placed.machines[0].memory_nodes[0].has_memory = false;
    EXPECT_EQ(under({memory_mode::bind, {1}, {}}, {"0"}, placed), lists());
    EXPECT_EQ(under({memory_mode::bind, {2}, {}}, {"0"}, placed), lists{"warning memory-far 0"});
}

TEST(nodes_with_another_memory_policy_are_not_folded) {
    job cluster = small().on("a", {"0"}).on("b", {"0"});
    cluster.context.memory = {memory_mode::bind, {3}, {}};
    EXPECT_EQ(findings(cluster.on("c", {"0"})), lists{"warning memory-far 2", "note odd-node 2"});
}

TEST(a_programs_own_pages_show_where_its_memory_lies) {
    const resident_memory memory = parse_numa_maps(
        "55d0 default file=/bin/app mapped=9 N0=9 kernelpagesize_kB=4\n"
        "55e0 default heap anon=256 dirty=256 N0=256 kernelpagesize_kB=4\n"
        "7f00 bind:3 anon=10240 dirty=10240 N0=256 N3=9984 kernelpagesize_kB=4\n"
        "7f80 default file=/anon_hugepage\\040(deleted) huge anon=1 N3=1 kernelpagesize_kB=2048\n"
        "7fc0 default\n");
    EXPECT_EQ(memory, resident_memory{{0, 2 << 20}, {3, 41 << 20}});
    job placed = small().on("a", {"0"});
    const thread_record main{"app", cpu_set::from_list("0"), 1, 0, 0, 0, 0, std::nullopt, false};
    placed.ranks[0].activity = placed.add(activity{{main}, memory, 1, false});
    EXPECT_SAYS(first_finding(placed).message, "41 MiB of its 43 MiB lie on far NUMA nodes");
    EXPECT_SAYS(placed.text(), "memory 41 MiB on NUMA node 3, 2 MiB on NUMA node 0");
}
