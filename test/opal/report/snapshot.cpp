#include "opal/placement/snapshot.hpp"
#include "test/opal/report/jobs.hpp"

using namespace test;

namespace {

const job sample = job().with("OMP_NUM_THREADS", "2").on("a", {"0-3", ""}).on("b", {"4,6-7"});

std::string replaced(std::string text, const std::string& part, const std::string& with) {
    EXPECT_SAYS(text, part);
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += with.size())
        text.replace(at, part.size(), with);
    return text;
}

std::string complaint(const std::string& text) {
    return thrown<std::invalid_argument>([&] { read_snapshot(text); });
}

} // namespace

TEST(line_ends_a_byte_order_mark_and_indentation_make_no_difference) {
    const std::string saved = write_snapshot(sample);
    const std::string resaved = "\xef\xbb\xbf" + replaced(saved, ",\"", " ,\r\n\t\"") + "\r\n\r\n";
    EXPECT_EQ(write_snapshot(read_snapshot(resaved)), saved);
}

TEST(every_truncation_is_called_one) {
    const std::string saved = write_snapshot(sample);
    for (std::size_t size = 1; size + 1 < saved.size(); ++size)
        EXPECT_EQ(complaint(saved.substr(0, size)), "it is truncated");
}

TEST(what_is_no_snapshot_is_named) {
    EXPECT_EQ(complaint(" \n"), "it is empty");
    EXPECT_SAYS(complaint("No warnings"), "not JSON");
    EXPECT_SAYS(complaint("[1e999]"), "out of range");
    EXPECT_SAYS(complaint(R"({"version":1,"findings":[]})"), "not a snapshot");
    EXPECT_SAYS(complaint(std::string(1000000, '[')), "nested");
    EXPECT_SAYS(complaint("\xff\xfe{"), "UTF-16");
}

TEST(a_damaged_snapshot_names_the_field) {
    const std::string saved = write_snapshot(sample);
    for (const auto& [part, with, cause] : std::vector<std::array<const char*, 3>>{
             {"\"version\":2", "\"version\":3", "use a newer hwsplit"},
             {"\"nodes\"", "\"nodez\"", "lacks \"nodes\""},
             {"\"node\":[0,0,1]", "\"node\":[0,0,2]", "\"node\" is not in range"},
             {"\"node\":[0,0,1]", "\"node\":[0,0]", "a list with each rank"},
             {"\"topology\":0", "\"topology\":0.5", "not a whole number"},
             {"\"threads\":null", "\"threads\":0", "\"threads\" is not in range"},
             {"\"4,6-7\"", "\"4-\"", "rising list"},
             {"\"4,6-7\"", "\"4000000000\"", "rising list"},
             {"\"4,6-7\"", "\"7-4\"", "rising list"},
             {"\"Machine\":[\"0-15\"]", "\"Machine\":[\"0-3\"]", "outside its machine"},
             {"\"Machine\"", "\"Mach\\u001b\"", "\"Mach\\x1b\" is not a resource"}})
        EXPECT_SAYS(complaint(replaced(saved, part, with)), cause);
}

TEST(a_launcher_that_this_release_does_not_know_is_other) {
    const std::string saved = replaced(write_snapshot(sample), "\"other\"", "\"some-day\"");
    EXPECT(read_snapshot(saved).started_by == &other_launcher());
}

TEST(what_version_2_adds_survives_a_snapshot) {
    job full = sample;
    full.context.gpus = {lists{"0000:41:00.0"}, {{"gpu-1f", "0000:41:00.0"}}};
    full.context.memory = {memory_mode::interleave, {1, 3}, {1, 2, 3}};
    const thread_record ended{"w", cpu_set::from_list("8"), 1.5, 0.25, 3, 4, 10.0, 12.0, false};
    full.on("c", {"8"}).ranks.back().activity =
        full.add(activity{{ended}, {{2, 4096}}, 13.0, true});
    const placement read = read_snapshot(write_snapshot(full));
    EXPECT(read.contexts[read.ranks.back().context] == full.context);
    EXPECT_EQ(read.machines[0].memory_nodes.size(), 4U);
    EXPECT_SAYS(write_snapshot(read),
                R"({"time":13.0,"may_start_threads":true,"threads":)"
                R"([["w","8",1.5,0.25,3,4,10.0,12.0,false,null]],"memory":[[2,4096]]})");
}
