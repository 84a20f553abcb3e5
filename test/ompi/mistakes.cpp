#include "test/ompi/job.hpp"

using namespace test;

namespace {

const keys by_core{{"mpi_hw_resource_type", "Core"}};

// Rank 5 errs while the others split by core, or pass MPI_UNDEFINED. Gives its cause.
std::string expect_error_everywhere(int type, const keys& entries, bool has_output = true) {
    MPI_Comm inter = inter_communicator(rank < 3);
    for (MPI_Comm parent : {inter, MPI_Comm{MPI_COMM_WORLD}}) {
        MPI_Comm result = MPI_COMM_WORLD;
        const int usual_type = rank == 0 ? int{MPI_UNDEFINED} : MPI_COMM_TYPE_HW_GUIDED;
        MPI_Comm* output = rank != 5 || has_output ? &result : nullptr;
        EXPECT_EQ(MPI_Comm_split_type(parent, rank == 5 ? type : usual_type, 0,
                                      info(rank == 5 ? entries : by_core).handle, output),
                  MPI_ERR_ARG);
        EXPECT(output == nullptr || result == MPI_COMM_NULL);
    }
    MPI_Comm_free(&inter);
    std::string cause = last_error();
    EXPECT(rank == 5 || contains(cause, "rank 5"));
    EXPECT_EQ(consume(split_by("Core")), ranks{rank});
    return cause;
}

} // namespace

TEST(a_null_parent_fails_on_that_rank_alone) {
    MPI_Comm result = MPI_COMM_WORLD;
    EXPECT_EQ(MPI_Comm_split_type(MPI_COMM_NULL, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &result),
              MPI_ERR_COMM);
    EXPECT(result == MPI_COMM_NULL);
}

TEST(a_null_output_fails_everywhere) {
    const std::string cause = expect_error_everywhere(MPI_COMM_TYPE_HW_GUIDED, by_core, false);
    EXPECT(rank != 5 || cause == "newcomm is a null pointer");
}

TEST(different_split_types_fail_everywhere) {
    for (const int type : {int{MPI_COMM_TYPE_SHARED}, int{MPI_COMM_TYPE_HW_UNGUIDED},
                           int{MPI_COMM_TYPE_RESOURCE_GUIDED}, 12345}) {
        const std::string cause = expect_error_everywhere(type, by_core);
        EXPECT_SAYS(cause, "different split types");
    }
}

TEST(both_keys_or_an_unknown_scope_fail_everywhere) {
    const keys both{by_core[0], {"mpi_pset_name", "mpi://WORLD"}};
    const std::string cause = expect_error_everywhere(MPI_COMM_TYPE_RESOURCE_GUIDED, both);
    EXPECT(rank != 5 || contains(cause, "the info has both"));
    // The standard forbids the pair only for that type.
    EXPECT_EQ(consume(split(MPI_COMM_TYPE_HW_GUIDED, both)), ranks{rank});
    expect_error_everywhere(MPI_COMM_TYPE_HW_GUIDED, {by_core[0], {"hwsplit_scope", "tread"}});
}

TEST(a_type_that_nobody_knows_is_the_bases_error) {
    MPI_Comm result = MPI_COMM_WORLD;
    int kind = MPI_SUCCESS;
    MPI_Error_class(MPI_Comm_split_type(MPI_COMM_WORLD, 12345, 0, MPI_INFO_NULL, &result), &kind);
    EXPECT_EQ(kind, MPI_ERR_ARG);
    EXPECT(result == MPI_COMM_NULL);
}

TEST(different_resources_give_nothing_and_one_line) {
    for (const keys& odd : std::vector<keys>{{{"mpi_hw_resource_type", "L2Cache"}},
                                             {{"mpi_hw_resource_type", "unknown"}},
                                             {{"mpi_hw_resource_type", "mpi_shared_memory"}},
                                             {{"mpi_pset_name", "mpi://WORLD"}},
                                             {}}) {
        const std::string said = standard_error_of([&] {
            const int type = rank == 0 ? int{MPI_UNDEFINED} : MPI_COMM_TYPE_RESOURCE_GUIDED;
            EXPECT(split(type, rank == 6 ? odd : by_core) == MPI_COMM_NULL);
        });
        if (rank == 1)
            EXPECT_SAYS(said, "rank 1 asked for hwloc://Core but rank 6 for");
        EXPECT_EQ(said.find('\n'), rank == 1 ? said.size() - 1 : std::string::npos);
    }
}

TEST(different_calls_fail_everywhere) {
    MPI_Comm result = MPI_COMM_WORLD;
    EXPECT_EQ(rank == 2 ? hwsplit_comm_leaders(MPI_COMM_WORLD, MPI_COMM_SELF, &result)
                        : hwsplit_comm_split(MPI_COMM_WORLD, "Core", 0, &result),
              MPI_ERR_ARG);
}
