#include "opal/placement/groups.hpp"
#include "opal/placement/snapshot.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/text.hpp"
#include "test/opal/report/jobs.hpp"

#include <algorithm>
#include <regex>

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

TEST(the_verdict_comes_first_and_the_map_shows_where_each_rank_is) {
    const job placed = job().on("n1", {"0-1", "2-5", "8"}, "0-13");
    const std::string text = placed.text();
    EXPECT(text.starts_with("1 warning and 1 note for 3 ranks on 1 node.\nAssuming 1 thread for"));
    EXPECT_SAYS(text, "3 of the job's 7 cores free");
    EXPECT_SAYS(text, "  package 0  NUMA 0   01    0 free  rank 0  GPU 3 (41:00.0)\n"
                      "             NUMA 8   1.    1 free          GPU 2 (31:00.0)\n"
                      "  package 1  NUMA 16  2.    1 free  rank 2  GPU 1 (21:00.0)\n"
                      "             NUMA 24  .-    1 free          GPU 0 (11:00.0)\n"
                      "  across these: rank 1\n");
    EXPECT(!contains(text, "MPI_COMM_NULL"));
    const std::string table = placed.text({false, std::nullopt, false, true});
    EXPECT_SAYS(table, "NUMANode  2 groups of 1; MPI_COMM_NULL for rank 1\n  L3Cache ");
    EXPECT(table.find("  L3Cache ") < table.find("  Core "));
}

TEST(ranks_are_named_by_their_place_on_like_nodes) {
    job cluster = small();
    const lists bindings{"0", "2", "4", "8", "10", "4", "12", "14"};
    for (const char* name : {"n1", "n2", "n3"})
        cluster.on(name, bindings);
    EXPECT_SAYS(cluster.text(), "oversubscribed: local ranks 2 and 5 of each node\n");
    EXPECT_SAYS(cluster.on("n4", blocks(8, 1, 2)).text(), "local ranks 2 and 5 of n[1-3]\n");
}

TEST(the_report_says_how_the_job_lies_over_the_network) {
    job cluster = small();
    for (int node = 0; node < 7; ++node) {
        network_location where;
        where.set_path(resource::switch1, node < 4 ? "top/a" : node < 5 ? "top/b" : "other/a");
        if (node > 0)
            where.set_path(resource::rack, "r1");
        cluster.on("n" + std::to_string(node), {"0"}).ranks.back().network = cluster.add(where);
    }
    const placement replayed = read_snapshot(write_snapshot(cluster));
    const analysis judged(replayed);
    const std::string text = render_text(judged, {false, resource::switch1});
    EXPECT_SAYS(text, "\n7 nodes under 3 switches, 1 of them with a single node.\n");
    EXPECT_SAYS(text, "\n6 nodes in 1 rack; unknown for 1 more.\n");
    EXPECT_SAYS(text, "  top/a: ranks 0-3\n  top/b: rank 4\n  other/a: ranks 5-6\n");
    EXPECT_SAYS(render_text(judged, {false, resource::block}), "MPI_COMM_NULL: ranks 0-6");
    EXPECT_SAYS(render_json(judged, {}), R"({"name":"other/a","nodes":["n5","n6"]})");
}

TEST(the_picture_marks_what_is_wrong_and_shows_the_remedy) {
    const auto picture = [](const lists& gpus, const char* threads) {
        job placed = job().with("OMP_NUM_THREADS", threads);
        const std::string all =
            render_svg(analysis(placed.on("a", spread(), "CUDA_VISIBLE_DEVICES", gpus)));
        return std::pair(all, all.substr(0, all.find("a rank's core")));
    };
    const auto [good, good_node] = picture({"3", "2", "1", "0"}, "1");
    EXPECT_SAYS(good_node, R"(class="link")");
    for (const char* mark : {R"("marked")", R"("link far")", R"("crowded")"})
        EXPECT(!contains(good_node, mark));
    EXPECT(!contains(good, "With the remedy"));
    const auto [bad, bad_node] = picture({"0", "1", "2", "3"}, "2");
    for (const char* mark : {R"("marked")", R"("link far")", R"("crowded")", "Launch with"})
        EXPECT_SAYS(bad_node, mark);
    EXPECT_SAYS(bad, "With the remedy");
}

TEST(a_long_remedy_is_broken_so_that_a_shell_joins_it_again) {
    const job placed = made_up("pack:2 group:4 [numa] core:16 pu:1")
                           .by(slurm_launcher())
                           .on("a", blocks(96, 1, 1));
    std::string text = placed.text();
    text = std::regex_replace(text, std::regex(R"( \\\n  )"), " ");
    text = std::regex_replace(text, std::regex(R"(\\\n)"), "");
    const std::string remedy = first_finding(placed).remedy;
    EXPECT_SAYS(text, remedy.substr(remedy.find("Launch with ")) + "\n");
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
    EXPECT_SAYS(text, "rank 2  a  CPUs 5  GPU 3 (0000:41:00.0)  nearest GPU 2 (0000:31:00.0)  "
                      "CUDA_VISIBLE_DEVICES=3\n");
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
        for (const split_summary& split : splits_of(judged)) {
            std::vector<std::vector<int>> groups;
            std::vector<int> left_out;
            for (int rank = 0; rank < static_cast<int>(ranks.size()); ++rank)
                if (const auto group = expected.guided(ranks, rank, index_of(split.type)).members;
                    group.empty())
                    left_out.push_back(rank);
                else if (group[0] == rank)
                    groups.push_back(group);
            EXPECT_EQ(groups_by(judged, split.type), groups);
            EXPECT_EQ(split.groups(), groups.size());
            EXPECT_EQ(split.left_out, left_out);
        }
        const placement replayed = read_snapshot(write_snapshot(placed));
        EXPECT_EQ(render_json(analysis(replayed), {true, resource::core}),
                  render_json(judged, {true, resource::core}));
        EXPECT(render_svg(judged).ends_with("</svg>\n"));
        const std::string text = placed.text({true, resource::package, false, true});
        for (const std::string_view line : split_at(text, '\n'))
            EXPECT(line.size() <= 100);
    }
}
