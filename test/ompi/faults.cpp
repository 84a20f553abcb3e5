// Faults on one rank. No other may hang, and the next call must work. This suite pretends its own
// machine, since some faults can only strike the first discovery.
#include "test/ompi/job.hpp"

#include <sys/resource.h>

using namespace test;

namespace {

constexpr int victim = 1;

// Fails each allocation of the victim in turn, until the call needs no more. `call` allocates
// nothing itself. Of a report's thousands, only the long runs try each. Returns how far it got.
long survive(const std::function<int(MPI_Comm*)>& call, const ranks& expected,
             bool is_report = false) {
    const bool samples = is_report && setting("HWSPLIT_TEST_ALL", 0) == 0;
    long nth = 0;
    for (int struck = 1; struck != 0; nth += samples ? 1 + nth / 20 : 1)
        for (const bool lasting : {true, false}) {
            MPI_Comm result = MPI_COMM_WORLD;
            int code = MPI_SUCCESS;
            const std::function<void()> body = [&] { code = call(&result); };
            struck = with_failing_allocation(rank == victim ? nth : 1 << 30, lasting, body) ? 1 : 0;
            MPI_Bcast(&struck, 1, MPI_INT, victim, MPI_COMM_WORLD);
            // A stable sort, as in the report, does without the memory that it cannot get.
            int victims_code = code;
            MPI_Bcast(&victims_code, 1, MPI_INT, victim, MPI_COMM_WORLD);
            const bool coped = is_report && victims_code == MPI_SUCCESS;
            EXPECT_EQ(code, struck != 0 && !coped ? MPI_ERR_NO_MEM : MPI_SUCCESS);
            EXPECT_EQ(consume(result), struck != 0 ? ranks() : expected);
        }
    return nth;
}

void expect_only_the_victim_left_out() {
    EXPECT_EQ(query().empty(), rank == victim);
    EXPECT_EQ(consume(split_by("Package")), mine({{0, 2, 3}}));
    EXPECT_EQ(consume(split_by("Machine")), ranks{0, 1, 2, 3});
}

} // namespace

TEST(a_malformed_topology_file) {
    bind_to_cores();
    pretend_machine(rank == victim ? "<?xml version" : usual_machine());
    expect_only_the_victim_left_out();
    pretend_machine(usual_machine());
}

TEST(no_free_file_descriptor) {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit none{rank == victim ? 0 : usual.rlim_cur, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    expect_only_the_victim_left_out();
    setrlimit(RLIMIT_NOFILE, &usual);
}

TEST(each_allocation_of_the_first_split) {
    const info by_numa({{"mpi_hw_resource_type", "hwloc://NUMANode"}, {"a_hint", "1"}});
    const long rounds = survive(
        [&](MPI_Comm* result) {
            return MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, by_numa.handle,
                                       result);
        },
        mine({{0, 1}, {2, 3}}));
    EXPECT(rounds > 20);
}

TEST(a_refused_sched_getaffinity) {
    if (rank == victim)
        pretend_binding(cpus());
    expect_only_the_victim_left_out();
    bind_to_cores();
    EXPECT_EQ(consume(split_by("Package")), ranks{0, 1, 2, 3});
}

TEST(each_allocation_of_the_other_calls) {
    MPI_Comm inter = inter_communicator(rank % 2 == 0);
    // The victim is rank 0 here, and so works for all.
    MPI_Comm led_by_victim = split_by("Machine", rank == victim ? -1 : 0);
    const char* const devices[] = {"0000:41:00.0", "0000:31:00.0/a tag that needs memory"};
    int chosen = 0;
    const std::vector<std::pair<std::function<int(MPI_Comm*)>, ranks>> calls{
        {[&](MPI_Comm* result) {
             return MPI_Comm_split_type(inter, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, result);
         },
         {rank}},
        {[](MPI_Comm* result) { return hwsplit_comm_split(MPI_COMM_WORLD, "PU,Core", 0, result); },
         {rank}},
        {[&](MPI_Comm* result) {
             return hwsplit_device_assign(led_by_victim, 2, devices, &chosen, result);
         },
         mine({{1, 0}, {2, 3}})},
        {[](MPI_Comm* result) { return hwsplit_comm_descend(MPI_COMM_WORLD, 0, result); },
         mine({{0, 1}, {2, 3}})},
        {[&](MPI_Comm* result) {
             *result = MPI_COMM_NULL;
             return hwsplit_share(led_by_victim, "Core", &chosen);
         },
         {}},
        {[](MPI_Comm* result) {
             void* table = nullptr;
             MPI_Win window = MPI_WIN_NULL;
             const int code =
                 hwsplit_win_allocate_shared(MPI_COMM_WORLD, "numa", 64, &table, result, &window);
             return code == MPI_SUCCESS ? MPI_Win_free(&window) : code;
         },
         mine({{0, 1}, {2, 3}})}};
    for (const auto& [call, expected] : calls)
        EXPECT(survive(call, expected) > 2);
    MPI_Comm_free(&led_by_victim);
    MPI_Comm_free(&inter);
}

// A node name too long for a short string is all that these allocate.
TEST(each_allocation_of_the_calls_across_groups) {
    pretend_host("a node whose name needs memory");
    MPI_Comm pair = split_by("NUMANode");
    int number = 0;
    const auto index = [&](MPI_Comm* result) {
        *result = MPI_COMM_NULL;
        return hwsplit_comm_index(MPI_COMM_WORLD, pair, &number, &number);
    };
    EXPECT(survive(index, {}) > 1);
    EXPECT(survive([&](MPI_Comm* made) { return hwsplit_comm_leaders(MPI_COMM_WORLD, pair, made); },
                   mine({{0, 2}})) > 1);
    EXPECT(survive([&](MPI_Comm* made) { return hwsplit_comm_peers(MPI_COMM_WORLD, pair, made); },
                   mine({{0, 2}, {1, 3}})) > 1);
    MPI_Comm_free(&pair);
}

// The line that explains a null communicator may be lost, but the call is then still whole.
TEST(each_allocation_of_a_verbose_split) {
    setenv("HWSPLIT_VERBOSE", "1", 1);
    standard_error_of([] {
        for (int nth = 0, struck = 1; struck != 0; ++nth) {
            MPI_Comm result = MPI_COMM_WORLD;
            int code = MPI_SUCCESS;
            const std::function<void()> body = [&] {
                code = hwsplit_comm_split(MPI_COMM_WORLD, "PU", 0, &result);
            };
            struck = with_failing_allocation(rank == victim ? nth : 1 << 30, true, body) ? 1 : 0;
            int victims_code = code;
            MPI_Bcast(&struck, 1, MPI_INT, victim, MPI_COMM_WORLD);
            MPI_Bcast(&victims_code, 1, MPI_INT, victim, MPI_COMM_WORLD);
            EXPECT(code == victims_code && result == MPI_COMM_NULL);
        }
    });
}

TEST(each_allocation_of_a_report) {
    std::FILE* const nowhere = std::fopen("/dev/null", "w");
    MPI_Comm led_by_victim = split_by("Machine", rank == victim ? -1 : 0);
    if (hwsplit_report(MPI_COMM_WORLD, nowhere) == MPI_ERR_UNSUPPORTED_OPERATION)
        skip("the build has no tool");
    else
        for (MPI_Comm comm : {MPI_Comm{MPI_COMM_WORLD}, led_by_victim}) {
            const auto report = [&](MPI_Comm* result) {
                *result = MPI_COMM_NULL;
                return hwsplit_report(comm, nowhere);
            };
            EXPECT(survive(report, {}, true) > 20);
        }
    MPI_Comm_free(&led_by_victim);
    std::fclose(nowhere);
}

TEST(each_allocation_of_a_query) {
    MPI_Info answer = MPI_INFO_NULL;
    int code = MPI_SUCCESS;
    const std::function<void()> body = [&] { code = MPI_Get_hw_resource_info(&answer); };
    for (long nth = 0; with_failing_allocation(nth, true, body); ++nth)
        EXPECT(code == MPI_ERR_NO_MEM && answer == MPI_INFO_NULL);
    EXPECT_EQ(value_in(answer, "hwloc://Core"), "true");
    MPI_Info_free(&answer);
}
