// The report and the planner agree.
#include "opal/diagnosis/analysis.hpp"
#include "opal/diagnosis/planned.hpp"
#include "test/opal/plan/nodes.hpp"

using namespace test;

namespace {

void expect_no_warning(const hardware& node, const plan_request& request, const std::string& name) {
    const plan planned = plan_node(node, request);
    if (!planned.fits)
        return;
    const placement job = placement_of(node, request, planned, "node");
    const analysis judged(job);
    if (judged.warnings() > 0)
        expect(false, __FILE__, __LINE__,
               name + ": " + judged.findings().front().message + " " + text_of_plan(planned));
}

} // namespace

TEST(a_plan_for_a_random_machine_gets_no_warning) {
    for (long seed = 0; seed < setting("HWSPLIT_TEST_SEEDS", 1) * 1000; ++seed) {
        std::mt19937 random(static_cast<unsigned>(seed));
        const auto [node, request] = random_request(random);
        expect_no_warning(node, request, "seed " + std::to_string(seed));
    }
}

TEST(a_plan_for_a_recorded_machine_gets_no_warning) {
    if (recorded_machines().empty())
        return skip("HWSPLIT_TEST_MACHINES names no recorded machines");
    for (const std::string& path : recorded_machines()) {
        const hardware node = node_from_xml(read_file(path));
        for (const int ranks : {1, 2, 3, 4, 6, 8, 12, 24, 96})
            for (const std::optional<int> threads : {std::optional<int>(), {1}, {3}, {8}})
                for (const int gpus : {0, 1, 2})
                    expect_no_warning(node, request_for(node, ranks, threads, gpus), path);
    }
}
