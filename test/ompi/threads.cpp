#include "test/ompi/job.hpp"
#include "test/support/parked_thread.hpp"

#include <atomic>

using namespace test;

// All bindings stay within the rank's package, so the right answer is known throughout.
TEST(eight_threads_query_and_split_while_others_come_go_and_rebind) {
    bind_ranks({"0", "8"});
    std::atomic<bool> done;
    std::thread churn([&] {
        for (int round = 0; !done; ++round) {
            const parked_thread passing;
            pretend_binding(std::to_string(rank % 2 * 8 + round % 8), passing.id());
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    });

    std::atomic<int> right;
    constexpr int rounds = 25;
    const ranks expected = mine({{0, 2}, {1, 3}});
    std::vector<MPI_Comm> parents(8);
    std::vector<std::thread> threads;
    threads.reserve(parents.size());
    for (MPI_Comm& parent : parents)
        MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    for (MPI_Comm parent : parents)
        threads.emplace_back([&, parent] {
            for (int round = 0; round < rounds; ++round) {
                const bool in_package = query().at(1).second == "true";
                if (consume(split_by("Package", 0, parent)) == expected && in_package)
                    ++right;
            }
        });
    for (std::thread& thread : threads)
        thread.join();
    done = true;
    churn.join();
    for (MPI_Comm& parent : parents)
        MPI_Comm_free(&parent);
    EXPECT_EQ(right.load(), 8 * rounds);
}
