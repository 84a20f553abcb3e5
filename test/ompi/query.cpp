#include "test/ompi/job.hpp"

#include <latch>
#include <thread>

using namespace test;

namespace {

// For a process in the first `inside` of the usual machine's types, from the widest.
keys answer(int inside) {
    const auto value = [&](int depth) { return depth < inside ? "true" : "false"; };
    return {{"hwloc://Machine", value(0)},  {"hwloc://Package", value(1)},
            {"hwloc://NUMANode", value(2)}, {"hwloc://Core", value(3)},
            {"hwloc://L3Cache", value(2)},  {"hwloc://L2Cache", value(3)},
            {"hwloc://L1Cache", value(3)},  {"hwloc://PU", value(4)}};
}

} // namespace

// This suite runs first in its job.
TEST(eight_threads_may_make_the_first_call_at_once) {
    std::vector<keys> answers(8);
    std::latch start(8);
    std::vector<std::thread> threads;
    threads.reserve(answers.size());
    for (keys& own : answers)
        threads.emplace_back([&] {
            start.arrive_and_wait();
            own = query();
        });
    for (std::thread& thread : threads)
        thread.join();
    EXPECT_EQ(answers, std::vector(8, answer(4)));
}

TEST(the_answer_follows_each_rebinding) {
    int inside = 5;
    for (const char* list : {"5", "4-5", "5-6", "3-4", "7-8"}) {
        pretend_binding(list);
        EXPECT_EQ(query(), answer(inside--));
    }
}

TEST(each_info_is_the_callers_own) {
    MPI_Info first = MPI_INFO_NULL;
    MPI_Get_hw_resource_info(&first);
    MPI_Info_set(first, "hwloc://Core", "spoilt");
    EXPECT_EQ(query(), answer(4));
    MPI_Info_free(&first);
}

TEST(an_unreadable_binding_gives_an_empty_info) {
    pretend_binding(cpus());
    EXPECT_EQ(query(), keys());
    pretend_binding("16");
    EXPECT_EQ(query(), keys());
}

TEST(a_key_is_true_exactly_when_it_splits) {
    bind_ranks({"0", "0-1", "0-3", "0-7", "0-15", "3-4", "9", "8-9"});
    for (const auto& [key, value] : query())
        EXPECT_EQ(!consume(split_by(key)).empty(), value == "true");
}

TEST(locate_counts_instances_and_finds_the_processs_own) {
    const auto locate = [](const char* resource) {
        ranks found{-7, -7};
        EXPECT_EQ(hwsplit_locate(resource, found.data(), &found[1]), MPI_SUCCESS);
        return found;
    };
    EXPECT_EQ(locate("NUMANode"), ranks{rank / 2, 4});
    EXPECT_EQ(locate(" core"), ranks{rank, 8});
    EXPECT_EQ(locate("PU"), ranks{MPI_UNDEFINED, 16});
    EXPECT_EQ(locate("Die"), ranks{MPI_UNDEFINED, 0});
    pretend_binding(cpus());
    EXPECT_EQ(locate("Package"), ranks{MPI_UNDEFINED, 2});
    EXPECT_EQ(locate("Machine"), ranks{0, 1});
}

TEST(local_calls_return_their_errors_and_invoke_no_handler) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    int value = 0;
    EXPECT_EQ(MPI_Get_hw_resource_info(nullptr), MPI_ERR_ARG);
    EXPECT_EQ(hwsplit_locate(nullptr, &value, &value), MPI_ERR_ARG);
    EXPECT_EQ(hwsplit_locate("Core", &value, nullptr), MPI_ERR_ARG);
    EXPECT_EQ(hwsplit_locate("Cor", &value, &value), MPI_ERR_ARG);
    EXPECT_SAYS(last_error(), "\"Cor\" is not a resource");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
}
