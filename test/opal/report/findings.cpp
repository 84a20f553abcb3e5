#include "opal/diagnosis/node_state.hpp"
#include "opal/text/folding.hpp"
#include "test/opal/report/jobs.hpp"

#include <bit>

using namespace test;

namespace {

// Each as "level code ranks".
lists findings(const placement& placed) {
    lists all;
    const analysis judged(placed);
    for (const finding& each : judged.findings())
        all.push_back((each.warning ? "warning " : "note ") + each.code + " " +
                      fold_numbers(each.ranks));
    return all;
}

std::size_t warnings(job& placed, int threads) {
    placed.threads = threads;
    return analysis(placed).warnings();
}

job made_up(const char* description) {
    return job(xml_of(load_synthetic(description)));
}

const lists spread{"0-1", "4-5", "8-9", "12-13"};

} // namespace

TEST(a_rank_in_each_numa_node_has_no_finding) {
    EXPECT_EQ(findings(job().on("a", spread).on("b", spread)), lists());
}

TEST(unbound_ranks_are_a_warning_only_across_numa_nodes) {
    EXPECT_EQ(findings(job().on("a", lists(4, "0-15"))), lists{"warning unbound 0-3"});
    EXPECT_EQ(findings(job().on("a", lists(2, "0-3"), "0-3")), lists{"note unbound 0-1"});
    EXPECT_EQ(findings(job().on("a", {"0-15"})), lists());
    // One CPU of every core is no binding either.
    EXPECT_EQ(findings(job().on("a", {"0,2,4,6,8,10,12,14", "1,3,5,7,9,11,13,15"})),
              lists{"warning unbound 0-1"});
}

TEST(only_the_ranks_that_lack_cpus_are_oversubscribed) {
    EXPECT_EQ(findings(job().on("a", {"0", "4", "0", "8", "12"})).at(0),
              "warning oversubscribed 0,2");
    EXPECT_EQ(
        findings(job().with("OMP_NUM_THREADS", " 3,2").on("a", {"0-3", "4-5", "8-11", "12-15"}))
            .at(0),
        "warning oversubscribed 1");
    job overridden = job().with("OMP_NUM_THREADS", "64").on("a", spread);
    EXPECT_EQ(warnings(overridden, 1), 0U);
}

TEST(openmp_pins_equal_bindings_to_the_same_cpus) {
    const lists pairs{"0-3", "0-3", "4-7", "4-7", "8-11", "8-11", "12-13", "14-15"};
    const lists piled{"warning oversubscribed 0-5"};
    EXPECT_EQ(findings(job().on("a", pairs)), lists());
    EXPECT_EQ(findings(job().with("OMP_PLACES", "cores").on("a", pairs)), piled);
    EXPECT_EQ(findings(job().with("OMP_PROC_BIND", "close").on("a", pairs)), piled);
    EXPECT_EQ(
        findings(job().with("OMP_PROC_BIND", "FALSE").with("OMP_PLACES", "cores").on("a", pairs)),
        lists());
}

TEST(shared_cores_are_a_warning_only_beside_a_free_one) {
    EXPECT_EQ(findings(job().with("OMP_NUM_THREADS", "2").on("a", spread)),
              lists{"warning shared-core 0-3"});
    EXPECT_EQ(findings(job().on("a", blocks(16, 1, 1))), lists{"note shared-core 0-15"});
}

TEST(straddling_is_a_warning_only_in_a_shared_numa_node) {
    EXPECT_EQ(findings(job().on("a", {"0-7", "8-15"})), lists{"note straddles-numa 0-1"});
    EXPECT_EQ(findings(job().on("a", {"0-5", "6-7", "8-15"})),
              lists{"warning straddles-numa 0", "note straddles-numa 2"});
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
    const std::string bare = xml_of(load_synthetic("pack:2 l3:2 [numa] core:2 pu:2"));
    job cluster(with_device(bare, "L3Cache", 0, "0000:01:00.0"));
    cluster.on("n1", spread).on("n2", spread).on("n3", spread);
    cluster.machines.push_back(machine_of(with_device(bare, "L3Cache", 0, "0000:02:00.0")));
    cluster.memory -= cluster.memory / 60;
    EXPECT_EQ(findings(cluster.on("n4", spread)), lists());
    cluster.memory -= cluster.memory / 60;
    EXPECT_EQ(findings(cluster.on("n5", spread)), lists{"note odd-node 16-19"});
    cluster.memory = cluster.nodes[0].memory;
    cluster.on("n6", {"2-3", "4-5", "8-9", "12-13"});
    cluster.machines.push_back(machine_of(with_device(bare, "L3Cache", 1, "0000:01:00.0")));
    EXPECT_EQ(findings(cluster.on("n7", spread)),
              lists{"note odd-node 16-19,24-27", "note odd-node 20-23"});
}

TEST(an_unreadable_rank_is_never_passed_as_fine) {
    EXPECT_EQ(findings(job().on("a", {"0-1", "", "8-9"})), lists{"warning unreadable 1"});
}

// A rank is short if it has a part in a set that lacks the most.
TEST(crowding_agrees_with_trying_every_set_of_ranks) {
    std::mt19937 random(5);
    const hardware machine = machine_of(usual_machine());
    for (int round = 0; round < 2000; ++round) {
        std::vector<occupant> ranks(1 + random() % 6);
        seats all;
        for (occupant& each : ranks) {
            for (int cpus = 1 + pick(random, 3); cpus > 0; --cpus)
                each.cpus.insert(pick(random, 8));
            each.threads = 1 + pick(random, 2);
            all.push_back(all.size());
        }
        std::pair<int, int> worst;
        seats expected;
        for (unsigned set = 1; set < 1U << ranks.size(); ++set) {
            cpu_set cpus;
            int threads = 0;
            seats members;
            for (const std::size_t seat : all)
                if ((set >> seat & 1) != 0) {
                    cpus |= ranks[seat].cpus;
                    threads += ranks[seat].threads;
                    members.push_back(seat);
                }
            if (const std::pair lack(threads - cpus.size(), -std::popcount(set)); lack > worst) {
                worst = lack;
                expected = members;
            }
        }
        EXPECT_EQ(crowded(node_state(machine, machine.layout.cpus(), ranks), resource::pu, all),
                  expected);
    }
}

TEST(the_launches_of_well_known_machines_raise_no_warning) {
    const char* two_epycs = "pack:2 group:4 [numa] l3:4 core:4 pu:2(indexes=core:pack)";
    // A rank for each core; for each cache, NUMA node or socket with a thread for each core.
    for (const int cores : {1, 4, 16, 32, 64}) {
        job full = made_up(two_epycs).on("a", blocks(128 / cores, cores, cores, 128));
        EXPECT_EQ(warnings(full, cores), 0U);
    }
    job underpopulated = made_up(two_epycs).on("a", blocks(64, 1, 2));
    job part = made_up(two_epycs).on("a", blocks(4, 1, 1, 128));
    job shared_queue = made_up(two_epycs).on("a", blocks(16, 1, 1, 128), "0-15,128-143");
    for (job* each : {&underpopulated, &part, &shared_queue})
        EXPECT_EQ(warnings(*each, 1), 0U);

    const char* laptop = "pack:1 [numa] core:4 pu:2";
    for (const lists& defaults : {blocks(2, 2, 2), lists(4, "0-7"), lists(8, "0-7")})
        EXPECT_EQ(warnings(made_up(laptop).on("a", defaults), 1), 0U);
}

TEST(frontiers_and_lumis_launches_raise_no_warning) {
    for (const std::string& path : recorded_machines())
        if (contains(path, "eas-tioga")) {
            // The first core of each cache is kept for the system.
            std::string allowed;
            for (const std::string& cores : blocks(8, 7, 8, 0, 1))
                allowed += (allowed.empty() ? "" : ",") + cores;
            job one_for_each_gpu = job(read_file(path))
                                       .with("OMP_PLACES", "cores")
                                       .on("a", blocks(8, 7, 8, 0, 1), allowed);
            EXPECT_EQ(warnings(one_for_each_gpu, 7), 0U);
            EXPECT_EQ(warnings(job(read_file(path)).on("a", blocks(8, 1, 8, 0, 1), allowed), 1),
                      0U);
            EXPECT_EQ(analysis(one_for_each_gpu).nearest_gpus(0), lists{"0000:d1:00.0"});
            return;
        }
    skip("HWSPLIT_TEST_MACHINES has no eas-tioga");
}

TEST(the_remedy_is_in_the_launchers_own_options) {
    job placed = job().with("OMP_NUM_THREADS", "2").on("a", lists(4, "0-15"));
    for (const auto& [started_by, words] :
         {std::pair{&open_mpi_launcher(), "Launch with --map-by numa:PE=2 --bind-to core"},
          {&hydra_launcher(), "Launch with -map-by numa -bind-to core:2"},
          {&slurm_launcher(), "--cpus-per-task=4 --cpu-bind=cores"},
          {&other_launcher(), "each rank bound to 2 cores of its own"}}) {
        placed.started_by = started_by;
        EXPECT_SAYS(analysis(placed).findings().at(0).remedy, words);
    }
}

TEST(a_count_of_ranks_that_cannot_be_placed_well_gets_one_that_can) {
    const auto remedy = [](std::size_t ranks, int threads, const launcher* started_by) {
        job placed = job().on("a", lists(ranks, "0-15"));
        placed.threads = threads;
        placed.started_by = started_by;
        return analysis(placed).findings().at(0).remedy;
    };
    EXPECT_SAYS(remedy(5, 1, &slurm_launcher()),
                "Use 4 ranks on each node, with --cpus-per-task=4");
    EXPECT_SAYS(remedy(7, 1, &slurm_launcher()), "Launch with --cpus-per-task=2");
    EXPECT_SAYS(remedy(5, 4, &hydra_launcher()),
                "fewer threads, or 2 ranks on each node, with -bind-to core:4");
    EXPECT_SAYS(remedy(2, 99, &open_mpi_launcher()), "at most 4 threads");
}
