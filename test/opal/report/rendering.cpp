#include "opal/placement/snapshot.hpp"
#include "opal/text/folding.hpp"
#include "test/opal/report/jobs.hpp"

#include <algorithm>

using namespace test;

namespace {

long lines_in(const std::string& text) {
    return std::count(text.begin(), text.end(), '\n');
}

} // namespace

TEST(host_names_fold_by_their_last_number) {
    EXPECT_EQ(fold_hosts({"node003", "login", "node001", "node002", "node007"}),
              "login,node[001-003,007]");
    EXPECT_EQ(fold_hosts({"n9", "n10", "n11", "n099", "n8"}), "n[8-11],n099");
    EXPECT_EQ(fold_hosts({"nid099", "nid100"}), "nid[099-100]");
    EXPECT_EQ(fold_hosts({"r1n1.site2.org", "r1n2.site2.org", "r2n1.site2.org"}),
              "r1n[1-2].site2.org,r2n1.site2.org");
    EXPECT_EQ(fold_hosts({"n99999999999999999999"}), "n99999999999999999999");
}

TEST(the_verdict_comes_first_and_the_map_shows_who_sits_where) {
    const std::string text = job().on("n1", {"0-1", "2-5", "8"}, "0-13").text();
    EXPECT(text.starts_with("1 warning for 3 ranks on 1 node.\nAssuming 1 thread for each rank"));
    EXPECT_SAYS(text, "3 of the job's 7 cores free");
    EXPECT_SAYS(text, "  package 0  NUMA 0  ##    0 free  rank 0  GPU 41:00.0\n"
                      "             NUMA 1  #.    1 free          GPU 31:00.0\n"
                      "  package 1  NUMA 2  #.    1 free  rank 2  GPU 21:00.0\n"
                      "             NUMA 3  .-    1 free          GPU 11:00.0\n"
                      "  across these: rank 1\n");
    EXPECT_SAYS(text, "cannot see which GPU");
    EXPECT_SAYS(text, "NUMANode  2 groups of 1; MPI_COMM_NULL for rank 1\n");
}

TEST(a_uniform_job_of_any_size_fits_one_screen_and_the_odd_node_shows) {
    job cluster;
    for (int node = 1001; node <= 1512; ++node)
        cluster.on("node" + std::to_string(node).substr(1), blocks(node == 1077 ? 7 : 8, 2, 2));
    const std::string text = cluster.text();
    EXPECT_SAYS(text, "\nnode[001-076,078-512]: 2 packages");
    EXPECT_SAYS(text, "\nnode077: 2 packages");
    EXPECT(lines_in(text) < 40);
}

TEST(groups_and_ranks_are_listed_on_request) {
    const job placed =
        job().with("CUDA_VISIBLE_DEVICES", "3").on("a", {"4", "0-15", "5"}).on("b", {"4"});
    const std::string text = placed.text({true, resource::numa_node});
    EXPECT_SAYS(text, "  a: ranks 0,2\n  b: rank 3\n  MPI_COMM_NULL: rank 1\n");
    EXPECT_SAYS(text, "rank 2  a  CPUs 5  nearest GPUs 0000:31:00.0  CUDA_VISIBLE_DEVICES=3\n");
}

TEST(users_text_stays_text_in_every_form) {
    const std::string name = "<script>&\"\x1b[2J\xc2\x9b\xff\n";
    const job placed =
        job().with("X\x1b_VISIBLE_DEVICES", name).on(name, {"0"}).on(name + "2", {"1"});
    const analysis judged(placed);
    const report_options all{true, resource::core};
    for (const std::string& form : {placed.text(all), render_json(judged, all), render_svg(judged)})
        EXPECT(std::all_of(form.begin(), form.end(), [](char letter) {
            return letter == '\n' || (letter >= ' ' && letter <= '~');
        }));
    EXPECT_SAYS(render_svg(judged), R"(&#60;script&#62;&#38;"\x1b[2J)");
    EXPECT_SAYS(render_json(judged, all), R"("<script>&\"\u001b[2J\u009b\ufffd\n")");
    EXPECT_SAYS(placed.text({false, std::nullopt, true}), "\x1b[1;32mNo warnings");
}

// On made-up and recorded machines.
TEST(any_placement_has_the_models_groups_and_survives_a_snapshot) {
    std::mt19937 random(6);
    lists machines;
    for (const std::string& path : recorded_machines())
        machines.push_back(read_file(path));
    while (machines.size() < 60)
        machines.push_back(random_machine(random));
    for (const std::string& xml : machines) {
        const model expected(load_xml(xml).get());
        std::vector<model_rank> ranks;
        job placed(xml);
        placed.started_by = &launcher_named(lists{"", "open-mpi", "hydra", "slurm"}[random() % 4]);
        placed.threads = 1 + pick(random, 9);
        for (int host = 0; host < 3; ++host) {
            lists bindings;
            for (const model_rank& each : expected.random_ranks(random, 1 + pick(random, 6))) {
                ranks.push_back({host, each.binding});
                bindings.push_back(list_of(each.binding.value_or(cpus())));
            }
            placed.on(std::to_string(host), bindings);
        }
        const analysis judged(placed);
        for (const split_summary& split : judged.splits()) {
            std::vector<std::vector<int>> groups;
            std::vector<int> left_out;
            for (int rank = 0; rank < static_cast<int>(ranks.size()); ++rank)
                if (const auto group = expected.guided(ranks, rank, index_of(split.type)).members;
                    group.empty())
                    left_out.push_back(rank);
                else if (group[0] == rank)
                    groups.push_back(group);
            EXPECT_EQ(judged.groups_by(split.type), groups);
            EXPECT_EQ(split.groups(), groups.size());
            EXPECT_EQ(split.left_out, left_out);
        }
        const placement replayed = read_snapshot(write_snapshot(placed));
        EXPECT_EQ(render_json(analysis(replayed), {true, resource::core}),
                  render_json(judged, {true, resource::core}));
        EXPECT(render_svg(judged).ends_with("</svg>\n"));
        EXPECT_SAYS(placed.text(), "A guided split would give");
    }
}
