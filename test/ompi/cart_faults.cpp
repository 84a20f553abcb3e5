// Each allocation of a Cartesian call fails in turn: on rank 0, on a leader, and on another rank.
#include "test/ompi/job.hpp"

using namespace test;

namespace {

const int periods[] = {0, 0};

// `call` gives a code, and allocates nothing itself.
// Returns the number of allocations.
long survive(int victim, const std::function<int()>& call) {
    long nth = 0;
    for (int struck = 1; struck != 0; ++nth) {
        int code = MPI_SUCCESS;
        const std::function<void()> body = [&] { code = call(); };
        struck = with_failing_allocation(rank == victim ? nth : 1 << 30, true, body) ? 1 : 0;
        MPI_Bcast(&struck, 1, MPI_INT, victim, MPI_COMM_WORLD);
        EXPECT_EQ(code, struck != 0 ? MPI_ERR_NO_MEM : MPI_SUCCESS);
    }
    return nth;
}

} // namespace

TEST(each_allocation_of_cart_create) {
    pretend_host(rank % 2 == 0 ? "an even node with a long name" : "an odd node with a long name");
    setenv("HWSPLIT_LOCATION", rank % 2 == 0 ? "rack=1" : "rack=2", 1);
    for (const int victim : {0, 1, 2}) {
        MPI_Comm cart = MPI_COMM_NULL;
        const long allocations = survive(victim, [&] {
            int dims = 0;
            const int code = hwsplit_cart_create(MPI_COMM_WORLD, 1, &dims, periods, nullptr, &cart);
            const bool untouched = dims == 0 && cart == MPI_COMM_NULL;
            return untouched == (code != MPI_SUCCESS) ? code : -1;
        });
        EXPECT(allocations > (victim < 2 ? 20 : 1));
        EXPECT_EQ(consume(cart), ranks{0, 2, 1, 3});
    }
    unsetenv("HWSPLIT_LOCATION");
}

TEST(each_allocation_of_cart_traffic) {
    const int dims[] = {2, 2};
    MPI_Comm cart = MPI_COMM_NULL;
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &cart);
    double total = 0;
    double most = 0;
    EXPECT(survive(1, [&] {
               return hwsplit_cart_traffic(cart, "NUMANode", nullptr, &total, &most);
           }) > 3);
    EXPECT(total == 4 && most == 2);
    consume(cart);
}
