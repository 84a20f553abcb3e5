// A profiler in front of the layer: what it sees, and which collective calls a split makes.
#include "test/ompi/job.hpp"

#include <dlfcn.h>

namespace {

// Null while nobody looks, since the program's other suites run with these wrappers too.
thread_local std::vector<std::string>* seen;

void note(const char* call) {
    if (seen != nullptr)
        seen->emplace_back(call);
}

std::vector<std::string> calls_in(const std::function<void()>& body) {
    std::vector<std::string> calls;
    seen = &calls;
    body();
    seen = nullptr;
    return calls;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses.
#define WRAP(name, next, parameters, arguments)                                                    \
    extern "C" [[gnu::visibility("default")]] int name parameters {                                \
        note(#name);                                                                               \
        return (next)arguments;                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define NEXT(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

WRAP(MPI_Get_hw_resource_info, PMPI_Get_hw_resource_info, (MPI_Info * info), (info))
WRAP(MPI_Comm_split_type, PMPI_Comm_split_type,
     (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* result),
     (comm, type, key, info, result))
WRAP(MPI_Comm_create, PMPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm* result),
     (comm, group, result))
WRAP(MPI_Comm_split, PMPI_Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm* result),
     (comm, colour, key, result))
WRAP(PMPI_Allreduce, NEXT(PMPI_Allreduce),
     (const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
     (in, out, count, type, op, comm))
WRAP(PMPI_Iallreduce, NEXT(PMPI_Iallreduce),
     (const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
      MPI_Request* request),
     (in, out, count, type, op, comm, request))
WRAP(PMPI_Allgather, NEXT(PMPI_Allgather),
     (const void* in, int in_count, MPI_Datatype in_type, void* out, int out_count,
      MPI_Datatype out_type, MPI_Comm comm),
     (in, in_count, in_type, out, out_count, out_type, comm))

using namespace test;
using calls = std::vector<std::string>;

// On Open MPI 5, a blocking collective would triple the time of a split across hosts.
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
constexpr const char* gather = "PMPI_Iallreduce";
constexpr const char* reduction = "PMPI_Iallreduce";
#else
constexpr const char* gather = "PMPI_Allgather";
constexpr const char* reduction = "PMPI_Allreduce";
#endif

TEST(the_wrappers_end_in_the_layer_and_a_query_is_local) {
    keys answer;
    EXPECT_EQ(calls_in([&] { answer = query(); }), calls{"MPI_Get_hw_resource_info"});
    EXPECT_EQ(answer.size(), 8U);
}

// MPICH's MPI_Comm_create would lose the error handler.
#ifdef OPEN_MPI
constexpr const char* constructor = "MPI_Comm_create";
#else
constexpr const char* constructor = "MPI_Comm_split";
#endif

const bool reduces = setting("HWSPLIT_TEST_REDUCED", 0) != 0;

TEST(a_split_is_one_exchange_and_one_visible_constructor) {
    const calls expected = reduces ? calls{"MPI_Comm_split_type", reduction, "MPI_Comm_split"}
                                   : calls{"MPI_Comm_split_type", gather, constructor};
    for (const int hosts : {1, 3})
        for (const int type : {int{MPI_COMM_TYPE_HW_GUIDED}, int{MPI_COMM_TYPE_HW_UNGUIDED}}) {
            pretend_host(std::to_string(rank % hosts));
            MPI_Comm result = MPI_COMM_NULL;
            calls made =
                calls_in([&] { result = split(type, {{"mpi_hw_resource_type", "Package"}}); });
            // The rest is within the new group, to see whether another has its color.
            if (reduces)
                made.resize(expected.size());
            EXPECT_EQ(made, expected);
            EXPECT(!consume(result).empty());
        }
}

TEST(the_bases_split_costs_one_step_more) {
    MPI_Comm result = MPI_COMM_NULL;
    EXPECT_EQ(calls_in([&] { result = split(MPI_COMM_TYPE_SHARED, {}); }),
              calls{"MPI_Comm_split_type", reduces ? reduction : gather});
    consume(result);
}
