// The text of options and remedies. test/conditions shows that the launchers take them.
#include "opal/plan/launch.hpp"
#include "opal/plan/remedy.hpp"
#include "test/opal/plan/nodes.hpp"

using namespace test;

namespace {

const char* const eight_cores = "pack:2 l3:2 [numa] core:2 pu:2";

std::string options(const launcher& starter, const hardware& node, const plan_request& request,
                    const char* job_cpus = "0-2047") {
    return launch_options(starter, node, request, plan_node(node, request),
                          {cpu_set::from_list(job_cpus), true, {}});
}

observed_launch launch_of(const launcher& starter, const std::vector<const char*>& bindings) {
    observed_launch observed{starter, {}, {}, 2, true};
    for (const char* binding : bindings)
        observed.bindings.push_back(cpu_set::from_list(binding));
    return observed;
}

} // namespace

TEST(a_regular_plan_has_each_launchers_short_options) {
    const hardware node = synthetic_node(eight_cores);
    const plan_request request = request_for(node, 2, 4);
    EXPECT_EQ(options(open_mpi_launcher(), node, request),
              "--map-by ppr:1:socket:PE=4 --bind-to core");
    EXPECT_EQ(options(hydra_launcher(), node, request), "-ppn 2 -bind-to core:4");
    EXPECT_EQ(options(slurm_launcher(), node, request),
              "--ntasks-per-node=2 --threads-per-core=1 --cpus-per-task=4 --cpu-bind=cores "
              "--distribution=block:block");
    EXPECT_EQ(options(pals_launcher(), node, request), "--ppn 2 --cpu-bind list:0-7:8-15");
    EXPECT_EQ(options(hydra_launcher(), node, request_for(node, 4, 1)),
              "-ppn 4 -map-by core:2 -bind-to core");
}

TEST(open_mpi_maps_by_numa_node_only_where_no_other_memory_counts) {
    for (const auto& [shape, expected] :
         {std::pair("pack:2 group:2 [numa(memory=1GB)] core:2 pu:1", "ppr:1:numa:PE=1 "),
          {"pack:2 group:2 [numa(memory=1GB)] [numa(memory=1GB)] core:2 pu:1",
           "ppr:4:node --bind-to none hwsplit bind"},
          {"[numa(memory=1GB)] pack:2 l3:2 [numa(memory=1GB)] core:2 pu:1",
           "ppr:1:l3cache:PE=1 "}}) {
        const hardware node = synthetic_node(shape);
        EXPECT_SAYS(options(open_mpi_launcher(), node, request_for(node, 4, 1)), expected);
    }
}

TEST(an_irregular_plan_has_masks_or_else_bind) {
    const hardware node = synthetic_node(eight_cores);
    const plan_request request = request_for(node, 3, 1);
    EXPECT_EQ(options(open_mpi_launcher(), node, request),
              "--map-by ppr:3:node --bind-to none hwsplit bind --threads 1 --");
    EXPECT_SAYS(options(slurm_launcher(), node, request), " --cpu-bind=mask_cpu:0x3,0x30,0x300");
    EXPECT_EQ(options(hydra_launcher(), node, request_for(node, 2, 3, 0, "0,2,4,8,10,12")),
              "-ppn 2 -bind-to user:0+2+4,8+10+12");
}

TEST(what_a_launcher_would_refuse_is_left_to_bind) {
    const hardware node = synthetic_node(eight_cores);
    EXPECT_SAYS(options(open_mpi_launcher(), node, request_for(node, 1, 6)), "hwsplit bind");
    const hardware large = synthetic_node("pack:4 core:192 pu:2");
    EXPECT_SAYS(options(slurm_launcher(), large, request_for(large, 700, 1)), "hwsplit bind");
}

TEST(gpus_and_cpus_that_the_launcher_does_not_know_are_left_to_bind) {
    const hardware node = node_from_xml(usual_machine());
    EXPECT_EQ(options(hydra_launcher(), node, request_for(node, 2, 1, 2, "2-15")),
              "-ppn 2 -bind-to none hwsplit bind --threads 1 --gpus 2 --cpus 2-15 --");
    EXPECT_SAYS(options(open_mpi_launcher(), node, request_for(node, 3, 1)), " --gpus 0 --");
}

TEST(a_job_on_part_of_a_node_gets_no_cpu_numbers) {
    const hardware node = synthetic_node(eight_cores);
    EXPECT_SAYS(options(slurm_launcher(), node, request_for(node, 2, 1, 0, "0-7"), "0-7"),
                "--mincpus=4 --cpu-bind=none hwsplit bind --threads 1 --");
}

TEST(a_remedy_is_never_what_is_in_use) {
    const hardware node = synthetic_node(eight_cores);
    const plan_request request = request_for(node, 2, 1);
    EXPECT_EQ(remedy_for(node, request, launch_of(slurm_launcher(), {"8-9", "0-1"})), "");
    EXPECT_EQ(remedy_for(node, request, launch_of(slurm_launcher(), {"0", "8"})), "");
    EXPECT_EQ(remedy_for(node, request, launch_of(open_mpi_launcher(), {"0", "1"})),
              "Launch with --map-by ppr:1:socket:PE=1 --bind-to core");
}

TEST(a_small_job_is_told_only_the_count_of_cores) {
    const hardware node = synthetic_node("pack:1 numa:4 core:16 pu:2");
    EXPECT_SAYS(remedy_for(node, request_for(node, 2, 2), launch_of(slurm_launcher(), {"0", "2"})),
                "Launch with --ntasks-per-node=2 --threads-per-core=1 --cpus-per-task=2 ");
}

TEST(a_remedy_with_too_many_masks_to_read_is_a_bind_line) {
    const hardware node = synthetic_node("pack:2 numa:4 core:16 pu:2");
    EXPECT_SAYS(remedy_for(node, request_for(node, 96, 1), launch_of(slurm_launcher(), {"0"})),
                "--ntasks-per-node=96 --threads-per-core=1 --mincpus=128 --cpu-bind=none hwsplit");
}

TEST(a_remedy_names_the_option_that_confines_a_step) {
    const hardware node = synthetic_node(eight_cores);
    observed_launch observed = launch_of(slurm_launcher(), {"0", "1"});
    const auto remedy = [&] { return remedy_for(node, request_for(node, 2, 1), observed); };
    EXPECT(remedy().starts_with("Launch with"));
    observed.variables["SLURM_CPUS_ON_NODE"] = "2";
    EXPECT_SAYS(remedy(), "Drop srun's --exclusive");
    observed.variables["SLURM_CPUS_PER_TASK"] = "1";
    EXPECT_SAYS(remedy(), "Drop srun's --cpus-per-task");
}

TEST(a_remedy_sets_no_count_for_nodes_that_differ) {
    const hardware node = synthetic_node(eight_cores);
    observed_launch observed = launch_of(open_mpi_launcher(), {"0", "1"});
    observed.nodes_alike = false;
    EXPECT_SAYS(remedy_for(node, request_for(node, 2, 1), observed),
                "Launch with --bind-to none hwsplit bind --threads 1 --");
}

TEST(a_remedy_says_when_it_asks_for_fewer_or_for_more) {
    const hardware node = synthetic_node(eight_cores);
    EXPECT_SAYS(remedy_for(node, request_for(node, 2, 9), launch_of(hydra_launcher(), {"0", "1"})),
                "16 CPUs cannot hold 2 ranks of 9 threads, so use 2 ranks of 8 threads on each");
    EXPECT_SAYS(remedy_for(node, request_for(node, 2, 3, 0, "0-1"),
                           launch_of(slurm_launcher(), {"0", "1"})),
                "ask for more. Launch with --ntasks-per-node=2 --threads-per-core=1 "
                "--cpus-per-task=3 ");
}
