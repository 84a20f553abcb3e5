#include "opal/topology/discovery.hpp"
#include "test/opal/view.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

using namespace hwsplit::opal;
using enum resource;
using lists = std::vector<std::string>;

namespace {

topology made_up(const char* description) {
    return topology_of(test::load_synthetic(description).get());
}

topology of_parts(const std::vector<std::pair<resource, const char*>>& described) {
    std::vector<part> parts;
    parts.reserve(described.size());
    for (const auto& [type, list] : described)
        parts.push_back({type, cpu_set::from_list(list), {}});
    return topology(parts);
}

lists instances(const topology& layout, resource type) {
    lists all;
    for (const instance& each : layout.instances(type))
        all.push_back(each.cpus.list());
    return all;
}

} // namespace

TEST(interleaved_numbers_are_ordered_by_lowest_cpu) {
    const topology layout = made_up("pack:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)");
    EXPECT_EQ(instances(layout, package), lists{"0,2,4,6", "1,3,5,7"});
    EXPECT_EQ(instances(layout, core), lists{"0,4", "1,5", "2,6", "3,7"});
    EXPECT(layout.enclosing(package, cpu_set::from_list("0-1")) == nullptr);
    EXPECT_EQ(layout.enclosing(core, cpu_set::from_list("6"))->id, 2);
}

TEST(numa_nodes_may_lie_above_or_below_the_package) {
    const auto second_step = [](const topology& layout) {
        return name_in_path(layout.path(cpu_set::from_list("0")), 1);
    };
    EXPECT_EQ(second_step(made_up("group:2 [numa] pack:2 pu:2")), numa_node);
    EXPECT_EQ(second_step(made_up("pack:2 group:2 [numa] pu:2")), package);
    EXPECT_EQ(second_step(made_up("pack:2 [numa] pu:2")), package);
}

TEST(hbm_beside_dram_and_cxl_above_it_add_no_instance) {
    EXPECT_EQ(instances(made_up("[numa] pack:2 [numa] [numa] pu:2"), numa_node),
              lists{"0-1", "2-3"});
}

TEST(a_wide_node_keeps_the_cpus_that_have_no_narrower_one) {
    const topology layout = of_parts({{machine, "0-7"},
                                      {package, "0-3"},
                                      {package, "4-7"},
                                      {numa_node, "0-7"},
                                      {numa_node, "0-1"}});
    EXPECT_EQ(instances(layout, numa_node), lists{"0-1", "2-7"});
    // The rest of the wide node and the first package overlap in part.
    EXPECT_EQ(layout.path(cpu_set::from_list("2")).size(), 1U);
    EXPECT_EQ(layout.path(cpu_set::from_list("4")).back()->cpus.list(), "4-7");
}

TEST(a_cpu_may_be_in_no_instance_and_an_empty_binding_is_in_none) {
    const topology layout = of_parts({{machine, "0-3"}, {numa_node, "0-1"}});
    EXPECT(layout.enclosing(numa_node, cpu_set::from_list("2")) == nullptr);
    EXPECT(layout.enclosing(numa_node, cpu_set::from_list("9")) == nullptr);
    EXPECT(layout.enclosing(machine, cpu_set()) == nullptr);
}

TEST(forbidden_cpus_still_count) {
    const auto source = test::load_synthetic("pack:2 core:2 pu:1");
    hwloc_topology_allow(source.get(), cpu_set::from_list("3").bits(), nullptr,
                         HWLOC_ALLOW_FLAG_CUSTOM);
    const auto view = test::view_of(test::xml_of(source), contents::cpus);
    EXPECT_EQ(instances(topology_of(view.get()), package), lists{"0-1", "2-3"});
}

TEST(a_copy_that_omits_cpus_gives_an_instance_the_same_id) {
    const topology layout({{machine, cpu_set::from_list("3"), cpu_set::from_list("0-3")},
                           {package, cpu_set::from_list("3"), cpu_set::from_list("2-3")}});
    EXPECT_EQ(layout.enclosing(package, cpu_set::from_list("3"))->id, 2);
}

TEST(kinds_of_core_exist_only_in_twos_and_stay_out_of_paths) {
    EXPECT(of_parts({{machine, "0-3"}, {cpu_kind, "0-3"}}).instances(cpu_kind).empty());
    const topology hybrid = of_parts({{machine, "0-3"}, {cpu_kind, "0"}, {cpu_kind, "1-3"}});
    EXPECT_EQ(instances(hybrid, cpu_kind), lists{"0", "1-3"});
    EXPECT_EQ(hybrid.path(cpu_set::from_list("0")).size(), 1U);
}

TEST(a_machine_of_1536_cpus_is_whole) {
    const topology layout = made_up("pack:8 l3:4 [numa] core:24 pu:2");
    EXPECT_EQ(layout.instances(numa_node).size(), 32U);
    EXPECT_EQ(layout.enclosing(core, cpu_set::from_list("1535"))->cpus.list(), "1534-1535");
}

TEST(impossible_topologies_are_refused) {
    EXPECT_SAYS(test::thrown<unreadable>([] { of_parts({{machine, "0,65535"}}); }), "past 65534");
    EXPECT_SAYS(test::thrown<unreadable>([] { of_parts({{machine, "0-"}}); }), "past 65534");
    EXPECT_SAYS(test::thrown<unreadable>([] { of_parts({{core, "0"}}); }), "no CPUs");
    EXPECT_SAYS(test::thrown<unreadable>([] {
                    of_parts({{machine, "0"}, {core, "1"}});
                }),
                "outside");
}
