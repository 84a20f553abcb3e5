#include "opal/diagnosis/crowding.hpp"
#include "opal/placement/snapshot.hpp"
#include "test/opal/report/jobs.hpp"

#include <bit>

using namespace test;

TEST(a_rank_in_each_numa_node_has_no_finding) {
    EXPECT_EQ(findings(small().on("a", spread()).on("b", spread())), lists());
}

TEST(unbound_ranks_are_a_warning_only_across_numa_nodes) {
    EXPECT_EQ(findings(small().on("a", lists(4, "0-15"))), lists{"warning unbound 0-3"});
    EXPECT_EQ(findings(small().on("a", lists(2, "0-3"), "0-3")), lists{"note unbound 0-1"});
    EXPECT_EQ(findings(small().on("a", {"0-15"})), lists());
    // One CPU of every core is no binding either.
    EXPECT_EQ(findings(small().on("a", {"0,2,4,6,8,10,12,14", "1,3,5,7,9,11,13,15"})),
              lists{"warning unbound 0-1"});
}

TEST(only_the_ranks_that_lack_cpus_are_oversubscribed) {
    EXPECT_EQ(findings(small().on("a", {"0", "4", "0", "8", "12"})).at(0),
              "warning oversubscribed 0,2");
    EXPECT_EQ(
        findings(small().with("OMP_NUM_THREADS", " 3,2").on("a", {"0-3", "4-5", "8-11", "12-15"}))
            .at(0),
        "warning oversubscribed 1");
    job overridden = small().with("OMP_NUM_THREADS", "64").on("a", spread());
    overridden.threads = 1;
    EXPECT_EQ(warnings(overridden), lists());
}

TEST(shared_cores_are_a_warning_only_beside_a_free_one) {
    EXPECT_EQ(findings(small().with("OMP_NUM_THREADS", "2").on("a", spread())),
              lists{"warning shared-core 0-3"});
    EXPECT_EQ(findings(small().on("a", blocks(16, 1, 1))), lists{"note shared-core 0-15"});
}

TEST(straddling_is_a_warning_only_where_it_can_be_avoided) {
    EXPECT_EQ(findings(small().on("a", {"0-7", "8-15"})), lists{"note straddles-numa 0-1"});
    EXPECT_EQ(findings(small().on("a", {"0-5", "6-7", "8-15"})),
              lists{"warning straddles-numa 0", "note straddles-numa 2"});
    // Five ranks of three threads cannot all lie within two NUMA nodes of eight cores.
    EXPECT_EQ(findings(made_up("pack:2 [numa] core:8 pu:1")
                           .with("OMP_NUM_THREADS", "3")
                           .on("a", blocks(5, 3, 3))),
              lists{"note straddles-numa 2"});
}

TEST(ranks_on_different_kinds_of_core_are_noted) {
    const auto with_kinds = [](const lists& bindings) {
        std::vector<part> parts{{resource::machine, cpu_set::from_list("0-3"), {}},
                                {resource::cpu_kind, cpu_set::from_list("0-2"), {}, 0},
                                {resource::cpu_kind, cpu_set::from_list("3"), {}, 1}};
        for (const char* cpu : {"0", "1", "2", "3"})
            parts.push_back({resource::pu, cpu_set::from_list(cpu), {}});
        job placed;
        placed.machines.push_back({topology(std::move(parts)), {}});
        return findings(read_snapshot(write_snapshot(placed.on("a", bindings))));
    };
    EXPECT_EQ(with_kinds({"0", "1", "3"}), lists{"note mixed-cores 0-1"});
    EXPECT_EQ(with_kinds({"0", "1", "2"}), lists());
}

TEST(ranks_far_from_the_interconnect_are_noted) {
    job placed = small().having("15b3:101b", {"0-3"}, false).having("8086:1521", {"8-11"}, false);
    EXPECT_EQ(findings(job(placed).on("a", spread())), lists{"note nic-far 2-3"});
    EXPECT_EQ(findings(job(placed).on("a", {"0", "4"})), lists());
    EXPECT_EQ(findings(placed.having("15b3:101b", {"12-15"}, false).on("a", spread())), lists());
}

TEST(an_allowed_warning_is_a_note) {
    const job placed = small().on("a", lists(4, "0-15"));
    EXPECT_EQ(analysis(placed, allowed_codes("gpu-far")).warnings(), 1U);
    EXPECT_EQ(analysis(placed, allowed_codes(" Unbound , gpu-far,")).warnings(), 0U);
    setenv("HWSPLIT_ALLOW", "unbound", 1);
    EXPECT_SAYS(render_text(analysis(placed, allowed_codes()), {}),
                "note: unbound: ranks 0-3 (allowed)");
    EXPECT_SAYS(thrown<std::invalid_argument>([] { allowed_codes("unbond"); }),
                "in --allow is not a finding's code; use one of unreadable, unbound");
    unsetenv("HWSPLIT_ALLOW");
}

TEST(findings_merge_by_their_identity_whatever_their_numbers) {
    job placed = small().with("OMP_NUM_THREADS", "3").on("a", {"0"}).on("b", {"0"});
    placed.with("OMP_NUM_THREADS", "5").on("c", {"0"});
    EXPECT_EQ(warnings(placed), lists{"warning oversubscribed 0-2"});
    EXPECT_SAYS(first_finding(placed).message, "Rank 0 has 3 threads on 1 core");
}

TEST(a_lopsided_node_is_a_warning_past_half_of_a_numa_node) {
    const char* machine = "pack:2 [numa] core:8 pu:1";
    EXPECT_EQ(findings(made_up(machine).on("a", blocks(4, 1, 1))), lists{"note unbalanced 0-3"});
    EXPECT_EQ(findings(made_up(machine).on("a", blocks(5, 1, 1))), lists{"warning unbalanced 0-4"});
    EXPECT_EQ(findings(made_up(machine).on("a", blocks(11, 1, 1))),
              lists{"warning unbalanced 0-7"});
    EXPECT_EQ(findings(made_up(machine).on("a", blocks(12, 1, 1))), lists());
    EXPECT_EQ(findings(made_up(machine).on("a", blocks(8, 1, 1), "0-7")), lists());
}

TEST(ranks_that_all_sit_by_gpus_are_not_lopsided) {
    const std::string machine = xml_of(load_synthetic("pack:2 [numa] core:4 pu:1"));
    const auto by = [&](const char* kind) {
        return findings(
            job(with_device(machine, "Package", 0, "0000:01:00.0", kind)).on("a", blocks(4, 1, 1)));
    };
    EXPECT_EQ(by("0302 [10de:20b0]"), lists());
    EXPECT_EQ(by("1200 [1002:74a0]"), lists());
    for (const char* other : {"0300 [1a03:2000]", "0300 [1002:515e]", "0200 [8086:1521]"})
        EXPECT_EQ(by(other), lists{"warning unbalanced 0-3"});
}

TEST(nodes_are_alike_within_2_percent_of_memory_and_whatever_their_addresses) {
    const std::string bare = xml_of(load_synthetic("pack:1 l3:4 [numa] core:2 pu:2"));
    const char* nic = "0200 [15b3:101b]";
    job cluster(with_device(bare, "L3Cache", 0, "0000:01:00.0", nic));
    cluster.with("OMP_NUM_THREADS", "1").on("n1", spread()).on("n2", spread()).on("n3", spread());
    cluster.machines.push_back(machine_of(with_device(bare, "L3Cache", 0, "0000:02:00.0", nic)));
    cluster.memory -= cluster.memory / 60;
    EXPECT_EQ(findings(cluster.on("n4", spread())), lists());
    cluster.memory -= cluster.memory / 60;
    EXPECT_EQ(findings(cluster.on("n5", spread())), lists{"note odd-node 16-19"});
    cluster.memory = cluster.nodes[0].memory;
    cluster.on("n6", {"2-3", "4-5", "8-9", "12-13"});
    cluster.machines.push_back(machine_of(with_device(bare, "L3Cache", 1, "0000:01:00.0", nic)));
    EXPECT_EQ(findings(cluster.on("n7", spread())),
              lists{"note odd-node 16-19,24-27", "note odd-node 20-23"});
}

TEST(an_unreadable_rank_is_never_passed_as_fine) {
    EXPECT_EQ(findings(small().on("a", {"0-1", "", "8-9"})), lists{"warning unreadable 1"});
}

// A rank is short if it has a part in a set that lacks the most.
TEST(crowding_agrees_with_trying_every_set_of_ranks) {
    std::mt19937 random(5);
    const job empty = small();
    for (int round = 0; round < 1000; ++round) {
        job placed = empty;
        std::vector<cpu_set> bindings(1 + random() % 6);
        lists texts;
        lists counts;
        for (cpu_set& each : bindings) {
            for (int cpus = 1 + pick(random, 3); cpus > 0; --cpus)
                each.insert(pick(random, 8));
            texts.push_back(each.list());
            counts.push_back(std::to_string(1 + pick(random, 2)));
        }
        std::pair<int, int> worst;
        local_ranks expected;
        for (unsigned set = 1; set < 1U << bindings.size(); ++set) {
            cpu_set cpus;
            int threads = 0;
            local_ranks members;
            for (std::size_t rank = 0; rank < bindings.size(); ++rank)
                if ((set >> rank & 1) != 0) {
                    cpus |= bindings[rank];
                    threads += std::stoi(counts[rank]);
                    members.push_back(rank);
                }
            if (const std::pair lack(threads - cpus.size(), -std::popcount(set)); lack > worst) {
                worst = lack;
                expected = members;
            }
        }
        const folded_job folded(placed.on("a", texts, "OMP_NUM_THREADS", counts));
        plan_table plans;
        const node_state node(folded, folded.classes().front(), plans);
        EXPECT_EQ(find_crowding(node, threads_of(node), &footprint::pus).ranks, expected);
    }
}

TEST(the_remedy_is_the_plan_in_the_launchers_own_options) {
    job placed = small().with("OMP_NUM_THREADS", "2").on("a", lists(4, "0-15"));
    for (const auto& [starter, words] : {std::pair{&open_mpi_launcher(), "--map-by"},
                                         {&hydra_launcher(), "-bind-to"},
                                         {&slurm_launcher(), "--cpu-bind"},
                                         {&other_launcher(), "hwsplit bind"}})
        EXPECT_SAYS(first_finding(placed.by(*starter)).remedy, words);
}
