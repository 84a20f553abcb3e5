#include "opal/grouping/network_census.hpp"
#include "test/support/suite.hpp"

#include <cstring>

using namespace hwsplit::opal;
using paths = std::vector<std::string>;

namespace {

// Switch1 to Switch4, Block, Rack and Chassis.
paths paths_of(const network_sources& sources) {
    paths all;
    for (const resource type : network_resources)
        all.push_back(locate_in_network(sources).path(type));
    return all;
}

paths from_slurm(const char* address, const char* pattern, const char* setting = "") {
    return paths_of({address, pattern, {"n1", "n1-mgmt.site.org"}, "", setting});
}

const paths nowhere(7);

std::optional<resource> widest_parting(const std::vector<const char*>& settings) {
    std::array<unsigned char, sizeof(network_census)> all{};
    for (const char* setting : settings) {
        const network_census own(location({}, locate_in_network({"", "", {}, "", setting}), {}));
        const auto bytes = std::bit_cast<decltype(all)>(own);
        std::ranges::transform(all, bytes, all.begin(), std::bit_or());
    }
    return std::bit_cast<network_census>(all).widest_parting();
}

} // namespace

TEST(a_switch_is_known_by_its_whole_path_and_counted_from_the_node) {
    EXPECT_EQ(from_slurm("top.leaf.n1", "switch.switch.node"),
              paths{"top/leaf", "top", "", "", "", "", ""});
    EXPECT_EQ(from_slurm("e.d.c.b.a.n1", "switch.switch.switch.switch.switch.node"),
              paths{"e/d/c/b/a", "e/d/c/b", "e/d/c", "e/d", "", "", ""});
    EXPECT_EQ(from_slurm("s[1-2]..leaf.n1", "switch.switch.switch.node"),
              paths{"s[1-2]//leaf", "", "s[1-2]", "", "", "", ""});
}

TEST(slurms_other_plugins_give_a_block_or_nothing) {
    EXPECT_EQ(from_slurm("b7.n1", "block.node"), paths{"", "", "", "", "b7", "", ""});
    EXPECT_EQ(from_slurm("r:3.n1", "ring:position.node"), nowhere);
    EXPECT_EQ(from_slurm("n1", "node"), nowhere);
    EXPECT_EQ(from_slurm("n1", "switch.node"), nowhere);
    EXPECT_EQ(from_slurm("leaf.n1", ""), nowhere);
}

TEST(an_address_that_ends_in_another_nodes_name_is_unknown) {
    for (const char* address : {"leaf.n2", "leaf.n11", "leaf.n", "leaf.", "leaf.n1-mgmt.other.org"})
        EXPECT_EQ(from_slurm(address, "switch.node"), nowhere);
    for (const char* address : {"leaf.N1", "leaf.n1.site.org", "leaf.n1-mgmt"})
        EXPECT_EQ(from_slurm(address, "switch.node")[0], "leaf");
}

TEST(an_xname_gives_the_rack_and_the_chassis_in_it) {
    EXPECT_EQ(paths_of({"", "", {}, "x4109c0s0b0n0\n", ""}),
              paths{"", "", "", "", "", "x4109", "x4109/c0"});
    for (const char* other : {"nid000001", "xc0", "\n"})
        EXPECT_EQ(paths_of({"", "", {}, other, ""}), nowhere);
}

TEST(the_setting_wins_entry_by_entry_however_it_is_typed) {
    const paths expected{"top/leaf3", "top", "", "", "", "r12", ""};
    for (const char* setting : {"rack=r12,switch1=leaf3", " Switch = Leaf3 , RACK=R12\r\n",
                                "hwsplit://Rack=r12,switch=leaf3,rack=r12"})
        EXPECT_EQ(from_slurm("top.leaf.n1", "switch.switch.node", setting), expected);
    EXPECT_EQ(paths_of({"", "", {}, "x1c2s0b0n0", "rack=r"})[6], "r/c2");
}

TEST(a_malformed_setting_is_named) {
    for (const char* setting : {"rack", "rack=", "=r1", "rack=r1,", "row=3", "core=1",
                                "rack=r1 switch=s", "rack=r1,rack=r2"})
        EXPECT_SAYS(test::thrown<std::invalid_argument>([&] { from_slurm("", "", setting); }),
                    "HWSPLIT_LOCATION has \"");
}

TEST(the_widest_level_is_the_one_with_the_fewest_instances) {
    using enum resource;
    EXPECT(widest_parting({"rack=a,switch=1", "rack=a,switch=2", "rack=b,switch=3"}) == rack);
    EXPECT(widest_parting({"rack=a,switch=1", "rack=b,switch=1", "rack=c,switch=2"}) == switch1);
    EXPECT(widest_parting({"switch2=top,switch=1", "switch2=top,switch=2"}) == switch1);
    EXPECT(widest_parting({"rack=a", ""}) == rack);
    EXPECT(!widest_parting({"rack=a", "rack=a"}));
}
