#include "opal/topology/resource.hpp"
#include "opal/launcher/process_set.hpp"
#include "opal/text/text.hpp"
#include "test/support/model.hpp"
#include "test/support/suite.hpp"

using namespace hwsplit::opal;
using enum resource;

TEST(uris_come_in_the_documented_order_and_name_themselves) {
    EXPECT_EQ(node_resource_count, test::uris.size());
    for (const resource type : node_resources) {
        EXPECT_EQ(uri_of(type), test::uris[index_of(type)]);
        EXPECT(find_resource(uri_of(type)) == type);
        EXPECT(find_resource(name_of(type)) == type);
    }
}

TEST(aliases_letter_case_and_outer_spaces_make_no_difference) {
    const std::vector<std::pair<const char*, resource>> spellings{{"host", machine},
                                                                  {"NODE", machine},
                                                                  {"hwloc://socket", package},
                                                                  {"cpu", package},
                                                                  {" Numa\r\n", numa_node},
                                                                  {"HWLOC://NUMANODE", numa_node},
                                                                  {"l1dcache", l1_cache},
                                                                  {"L2uCache", l2_cache},
                                                                  {"\tl3dcache ", l3_cache},
                                                                  {"hwthread", pu},
                                                                  {"cpukind", cpu_kind},
                                                                  {"Switch", switch1},
                                                                  {"hwsplit://switch", switch1},
                                                                  {"HWSPLIT://RACK", rack}};
    for (const auto& [text, type] : spellings)
        EXPECT_EQ(parse_resource(text), type);
}

TEST(nothing_matches_by_prefix) {
    for (const char* text : {"", " ", "hwloc://", "hwloc://Cor", "corezzz", "l1icache", "co re",
                             "hwsplit://Core", "hwloc://hwsplit://CPUKind", "hwloc://hwloc://Core"})
        EXPECT(!find_resource(text));
}

TEST(a_list_keeps_its_order_and_drops_repeats) {
    EXPECT_EQ(parse_resource_list("numa, Package ,NUMANode,host"),
              std::vector{numa_node, package, machine});
}

TEST(a_mistyped_list_names_the_mistake) {
    const auto complaint = [](const char* list) {
        return test::thrown<std::invalid_argument>([&] { parse_resource_list(list); });
    };
    EXPECT_SAYS(complaint("NUMA,Pakage,Machine"), "\"Pakage\" is not a resource");
    for (const char* list : {"", "Core,", ",Core", "Core Machine"})
        EXPECT_SAYS(complaint(list), "is not a resource");
}

TEST(quoted_text_cannot_drive_a_terminal) {
    EXPECT_EQ(in_quotes("a\x1b[2J\n\x9b"), R"("a\x1b[2J\x0a\x9b")");
    EXPECT(in_quotes(std::string(5000, 'x')).size() < 200);
}

TEST(a_process_set_matches_in_any_case_unless_that_is_ambiguous) {
    const std::vector<std::string> sets{"ocean", "Ice", "ICE"};
    EXPECT(match_process_set(" Ocean ", sets) == "ocean");
    EXPECT(match_process_set("ICE", sets) == "ICE");
    EXPECT(!match_process_set("ice", sets));
    EXPECT(!match_process_set("oce", sets));
}
