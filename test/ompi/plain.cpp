// Standard programs that need a process of their own, in the way that the argument names. This one
// is built with -no-pie, and takes the address of a function of the MPI's.
#include <mpi.h>
#include <pthread.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define REQUIRE(condition)                                                                         \
    ((condition) ? void() : (std::printf("line %d: not %s\n", __LINE__, #condition), std::exit(1)))

namespace {

int split(MPI_Comm parent, const char* resource, MPI_Comm* result) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_hw_resource_type", resource);
    int code = MPI_Comm_split_type(parent, MPI_COMM_TYPE_HW_GUIDED, 0, info, result);
    MPI_Info_free(&info);
    MPI_Error_class(code, &code);
    return code;
}

// The job's first calls, so that they also bind symbols and need the topology.
void small_stack() {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, std::max<std::size_t>(16 << 10, PTHREAD_STACK_MIN));
    const auto body = [](void* /*unused*/) -> void* {
        MPI_Comm made = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
        MPI_Comm_free(&made);
        for (const char* resource : {"mpi_shared_memory", "Package"})
            REQUIRE(split(MPI_COMM_WORLD, resource, &made) == MPI_SUCCESS);
        return nullptr;
    };
    pthread_t thread{};
    REQUIRE(pthread_create(&thread, &small, body, nullptr) == 0);
    pthread_join(thread, nullptr);
}

void out_of_communicators() {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm made = MPI_COMM_NULL;
    for (int count = 0; split(MPI_COMM_WORLD, "Machine", &made) == MPI_SUCCESS; ++count)
        REQUIRE(count < 70000);
    REQUIRE(made == MPI_COMM_NULL);
    std::puts("an error came back");
    std::fflush(stdout);
    // Open MPI 4.1 cannot finalize after that.
    std::_Exit(0);
}

// On MPICH, these take MPI_COMM_WORLD's handler for as long as they have none of their own.
void handler_set_afterwards() {
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm earlier = MPI_COMM_NULL;
    MPI_Comm later = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    split(copy, "Machine", &earlier);
    MPI_Comm fatal = MPI_COMM_NULL;
    MPI_Comm child_of_fatal = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &fatal);
    MPI_Comm_set_errhandler(fatal, MPI_ERRORS_ARE_FATAL);
    split(fatal, "Machine", &child_of_fatal);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    split(copy, "Machine", &later);
    for (MPI_Comm comm : {copy, earlier, later}) {
        REQUIRE(split(comm, "Machine", nullptr) == MPI_ERR_ARG);
        REQUIRE(MPI_Comm_rank(comm, nullptr) != MPI_SUCCESS);
    }
    std::puts("the errors came back");
    std::fflush(stdout);
    split(child_of_fatal, "Machine", nullptr);
    std::puts("a fatal error came back");
}

void environments_info() {
    MPI_Info copy = MPI_INFO_NULL;
    MPI_Comm made = MPI_COMM_NULL;
    MPI_Info_dup(MPI_INFO_ENV, &copy);
    MPI_Info_set(copy, "mpi_hw_resource_type", "Machine");
    for (const int type : {int{MPI_COMM_TYPE_HW_GUIDED}, int{MPI_COMM_TYPE_SHARED}}) {
        MPI_Comm_split_type(MPI_COMM_WORLD, type, 0, copy, &made);
        MPI_Comm_free(&made);
    }
    MPI_Info_free(&copy);
}

} // namespace

int main(int argc, char** argv) {
    const std::string way = argc > 1 ? argv[1] : "";
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm copy = MPI_COMM_NULL;
    auto* volatile const taken = &PMPI_Comm_split;
    taken(MPI_COMM_WORLD, 0, 0, &copy);
    MPI_Comm_free(&copy);
    if (way == "small-stack")
        small_stack();
    else if (way == "out-of-communicators")
        out_of_communicators();
    else if (way == "handler-set-afterwards")
        handler_set_afterwards();
    else
        environments_info();
    return MPI_Finalize();
}
