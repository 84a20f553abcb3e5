#include "opal/grouping/location.hpp"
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

location on_cpu(const topology& layout, const char* cpu) {
    return {{}, {}, {&layout, cpu_set::from_list(cpu), ""}};
}

// A machine with a CPU for each kind that hwloc has, given by its attributes.
lists kinds_among(const std::vector<std::vector<std::pair<std::string, std::string>>>& described) {
    std::string xml = test::xml_of(test::load_synthetic("pu:" + std::to_string(described.size())));
    for (int cpu = 0; const auto& attributes : described) {
        std::string kind = "<cpukind cpuset=\"0x" + std::to_string(1 << cpu % 4) +
                           std::string(static_cast<std::size_t>(cpu / 4), '0') + "\">";
        for (const auto& [name, value] : attributes)
            kind.append("<info name=\"")
                .append(name)
                .append("\" value=\"")
                .append(value)
                .append("\"/>");
        xml.insert(xml.find("</topology>"), kind + "</cpukind>");
        ++cpu;
    }
    const topology layout = topology_of(test::load_xml(xml).get());
    lists all;
    for (const instance& each : layout.instances(cpu_kind))
        all.push_back(each.cpus.list());
    return all;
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
    const auto second_step = [](const topology& layout) { return on_cpu(layout, "0").name_at(1); };
    EXPECT_EQ(second_step(made_up("group:2 [numa] pack:2 pu:2")), numa_node);
    EXPECT_EQ(second_step(made_up("pack:2 group:2 [numa] pu:2")), package);
    EXPECT_EQ(second_step(made_up("pack:2 [numa] pu:2")), package);
}

TEST(hbm_beside_dram_and_cxl_above_it_add_no_instance) {
    EXPECT_EQ(instances(made_up("[numa] pack:2 [numa] [numa] pu:2"), numa_node),
              lists{"0-1", "2-3"});
}

TEST(a_wide_node_keeps_the_cpus_that_have_no_narrower_one) {
    const topology layout = of_parts({{resource::machine, "0-7"},
                                      {package, "0-3"},
                                      {package, "4-7"},
                                      {numa_node, "0-7"},
                                      {numa_node, "0-1"}});
    EXPECT_EQ(instances(layout, numa_node), lists{"0-1", "2-7"});
    // The rest of the wide node and the first package overlap in part.
    EXPECT_EQ(on_cpu(layout, "2").path_in_node().size(), 1U);
    EXPECT_EQ(on_cpu(layout, "4").name_at(1), package);
}

TEST(a_cpu_may_be_in_no_instance_and_an_empty_binding_is_in_none) {
    const topology layout = of_parts({{resource::machine, "0-3"}, {numa_node, "0-1"}});
    EXPECT(layout.enclosing(numa_node, cpu_set::from_list("2")) == nullptr);
    EXPECT(layout.enclosing(numa_node, cpu_set::from_list("9")) == nullptr);
    EXPECT(layout.enclosing(resource::machine, cpu_set()) == nullptr);
}

TEST(forbidden_cpus_still_count) {
    const auto source = test::load_synthetic("pack:2 core:2 pu:1");
    hwloc_topology_allow(source.get(), cpu_set::from_list("3").bits(), nullptr,
                         HWLOC_ALLOW_FLAG_CUSTOM);
    const auto view = test::view_of(test::xml_of(source), contents::cpus);
    EXPECT_EQ(instances(topology_of(view.get()), package), lists{"0-1", "2-3"});
}

TEST(a_copy_that_omits_cpus_gives_an_instance_the_same_id) {
    const topology layout({{resource::machine, cpu_set::from_list("3"), cpu_set::from_list("0-3")},
                           {package, cpu_set::from_list("3"), cpu_set::from_list("2-3")}});
    EXPECT_EQ(layout.enclosing(package, cpu_set::from_list("3"))->id, 2);
}

TEST(kinds_of_core_exist_only_in_twos_and_stay_out_of_paths) {
    EXPECT(of_parts({{resource::machine, "0-3"}, {cpu_kind, "0-3"}}).instances(cpu_kind).empty());
    const topology hybrid =
        of_parts({{resource::machine, "0-3"}, {cpu_kind, "0"}, {cpu_kind, "1-3"}});
    EXPECT_EQ(instances(hybrid, cpu_kind), lists{"0", "1-3"});
    EXPECT_EQ(on_cpu(hybrid, "0").path_in_node().size(), 1U);
}

TEST(kinds_that_differ_by_a_few_percent_are_one) {
    const auto core = [](const char* capacity, const char* megahertz, const char* type = "a") {
        return std::vector<std::pair<std::string, std::string>>{
            {"LinuxCapacity", capacity}, {"FrequencyMaxMHz", megahertz}, {"CoreType", type}};
    };
    EXPECT_EQ(kinds_among({core("718", "2808"), core("997", "3900"), core("731", "2808"),
                           core("1017", "3900"), core("1024", "3900")}),
              lists{"0,2", "1,3-4"});
    EXPECT_EQ(kinds_among({core("1024", "5200"), core("1024", "5400")}), lists());
    EXPECT_EQ(kinds_among({core("1024", "4000"), core("1024", "5400")}), lists{"0", "1"});
    EXPECT_EQ(kinds_among({core("1024", "4000"), core("1024", "4000", "b")}), lists{"0", "1"});
}

TEST(a_machine_of_1536_cpus_is_whole) {
    const topology layout = made_up("pack:8 l3:4 [numa] core:24 pu:2");
    EXPECT_EQ(layout.instances(numa_node).size(), 32U);
    EXPECT_EQ(layout.enclosing(core, cpu_set::from_list("1535"))->cpus.list(), "1534-1535");
}

TEST(impossible_topologies_are_refused) {
    EXPECT_SAYS(test::thrown<unreadable>([] { of_parts({{resource::machine, "0,65535"}}); }),
                "past 65534");
    EXPECT_SAYS(test::thrown<unreadable>([] { of_parts({{resource::machine, "0-"}}); }),
                "past 65534");
    EXPECT_SAYS(test::thrown<unreadable>([] { of_parts({{core, "0"}}); }), "no CPUs");
    EXPECT_SAYS(test::thrown<unreadable>([] { of_parts({{resource::machine, "0"}, {core, "1"}}); }),
                "outside");
}
