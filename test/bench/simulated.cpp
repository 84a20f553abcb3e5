// The messages of a split on a simulated cluster, for SimGrid's smpirun. Its own constructors are
// not a real MPI's, so they are modelled: MPI_Comm_split gathers a color and a key from each rank,
// and every constructor agrees on a context in two small reductions.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>

// The linter reads this with a real MPI's header.
#ifndef SMPI_SHARED_MALLOC
#define SMPI_SHARED_MALLOC std::malloc
#endif

namespace {

// As ompi/communicator/record_exchange.cpp sends them.
constexpr int record_bytes = 56;
constexpr int agreement_bytes = 512;
constexpr int id_bytes = 64;
constexpr int ranks_on_node = 128;

char* in;
char* out;

void gather(int bytes) {
    MPI_Allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

void reduce(int bytes, MPI_Comm comm = MPI_COMM_WORLD) {
    MPI_Allreduce(in, out, bytes, MPI_BYTE, MPI_BOR, comm);
}

void create() {
    reduce(4);
    reduce(4);
}

void split() {
    gather(8);
    create();
}

template <class Body>
double microseconds_of(Body body) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    body();
    double time = (MPI_Wtime() - start) * 1e6;
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return time;
}

} // namespace

int main(int argc, char** argv) {
    int rank = 0;
    int size = 0;
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split(MPI_COMM_WORLD, rank / ranks_on_node, 0, &node);
    in = static_cast<char*>(SMPI_SHARED_MALLOC(agreement_bytes));
    out = static_cast<char*>(SMPI_SHARED_MALLOC(static_cast<std::size_t>(size) * record_bytes));

    const double bare = microseconds_of(split);
    const double gathered = microseconds_of([] {
        gather(record_bytes);
        create();
    });
    const double reduced = microseconds_of([&] {
        reduce(agreement_bytes);
        split();
        reduce(id_bytes, node);
    });
    if (rank == 0)
        std::printf("  %6d ranks   gathering %8.1f us   reducing %8.1f us   bare split %8.1f us\n",
                    size, gathered, reduced, bare);
    return MPI_Finalize();
}
