#include "opal/cart/notation.hpp"
#include "test/support/suite.hpp"

using namespace hwsplit::opal::cart;
using numbers = std::vector<int>;
using names = std::vector<std::string>;

namespace {

template <class Parse>
std::string refusal(Parse parse, const std::string& text) {
    return test::thrown<std::invalid_argument>([&] { parse(text, "--option"); });
}

} // namespace

TEST(sides_are_read_however_they_are_typed) {
    for (const char* text : {"50x48", "50X48", " 50 x 48\r\n", "50,48"})
        EXPECT_EQ(parse_dims(text, ""), numbers{50, 48});
    EXPECT_EQ(parse_mesh("1e3x0.5", ""), std::vector{1000.0, 0.5});
    for (const char* text : {"", "50x", "x", "-4x3", "4.5x2", "4 3", "1,000x2", "99999999999x2"})
        EXPECT_SAYS(refusal(parse_dims, text), "--option has");
}

TEST(tasks_per_node_are_in_slurms_notation) {
    EXPECT_EQ(parse_tasks_per_node("128(x2),64", ""), numbers{128, 128, 64});
    EXPECT_EQ(parse_tasks_per_node(" 3 (X2) , 1\n", ""), numbers{3, 3, 1});
    for (const char* text :
         {"", "0", "4(x0)", "4(2)", "4(x2", "4(x)", "4x2", "4,,2", "4(x2)3", "4("})
        EXPECT_SAYS(refusal(parse_tasks_per_node, text), "takes counts from 1");
    EXPECT_SAYS(refusal(parse_tasks_per_node, "1(x2000000000)"), "more than 1048576 nodes");
    EXPECT_SAYS(refusal(parse_tasks_per_node, "2000000000(x9)"), "more than 16777216 ranks");
}

TEST(host_lists_are_expanded_in_order) {
    EXPECT_EQ(parse_hosts("z,n[08-10,3]", ""), names{"z", "n08", "n09", "n10", "n3"});
    EXPECT_EQ(parse_hosts("r[1-2]n[1,2]", ""), names{"r1n1", "r1n2", "r2n1", "r2n2"});
    EXPECT_EQ(parse_hosts("a.site\r\nb-1, c\n", ""), names{"a.site", "b-1", "c"});
    EXPECT_SAYS(refusal(parse_hosts, "n[1-3"), "closing bracket");
    EXPECT_SAYS(refusal(parse_hosts, "n[3-1]"), "no range");
    EXPECT_SAYS(refusal(parse_hosts, "n[1-2],n2"), "more than once");
    EXPECT_SAYS(refusal(parse_hosts, "a:4"), "no host name");
    EXPECT_SAYS(refusal(parse_hosts, "n[1-2000000000]"), "more than 1048576 nodes");
}
