// Runs the suites named by the arguments, on every rank. The first failure ends the job, since the
// other ranks would wait for this one.
//
// The machine is test::usual_machine, or after "real" the real one, or after "own" whatever the
// first test pretends.
#include "test/ompi/job.hpp"

#include <cstdio>

namespace {

// A test counts once, and as skipped if any rank skipped it.
void run_on_every_rank(const test::registered& one) {
    if (!test::run(one, CK_NOFORK)) {
        std::printf("that was on rank %d\n", test::rank);
        std::fflush(stdout);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    const std::string reason = test::skip_reason();
    int first_to_skip = reason.empty() ? test::size : test::rank;
    PMPI_Allreduce(MPI_IN_PLACE, &first_to_skip, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (test::rank == (first_to_skip == test::size ? 0 : first_to_skip))
        test::print_outcome(one, reason);
}

} // namespace

int main(int argc, char** argv) {
    int level = 0;
    // The level decides how some communicators are made.
    const bool threaded = test::setting("HWSPLIT_TEST_THREADED", 1) != 0;
    MPI_Init_thread(&argc, &argv, threaded ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &test::rank);
    MPI_Comm_size(MPI_COMM_WORLD, &test::size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);

    std::vector<std::string> suites(argv + 1, argv + argc);
    const bool usual = suites.at(0) != "real" && suites.at(0) != "own";
    if (usual)
        test::pretend_machine(test::usual_machine());
    else
        suites.erase(suites.begin());

    for (const std::string& suite : suites) {
        int found = 0;
        for (const test::registered& one : test::all_tests()) {
            if (one.suite != suite)
                continue;
            ++found;
            if (usual)
                test::bind_to_cores();
            test::pretend_host("");
            unsetenv("HWSPLIT_VERBOSE");
            run_on_every_rank(one);
        }
        if (found == 0) {
            std::fprintf(stderr, "there is no suite %s\n", suite.c_str());
            MPI_Abort(MPI_COMM_WORLD, 2);
        }
    }
    return MPI_Finalize();
}
