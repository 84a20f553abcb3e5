/* One halo exchange in 3-D, for SimGrid: simulated_halo DIMS MESH, each as AxBxC. It prints the
 * simulated microseconds. Ranks are in row-major order, so the host file decides the mapping. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void read_sides(char* text, int sides[3]) {
    for (int axis = 0; axis < 3; ++axis, ++text)
        sides[axis] = (int)strtol(text, &text, 10);
}

int main(int argc, char** argv) {
    const int periods[3] = {1, 1, 1};
    int dims[3], mesh[3], rank;
    double *halos[12], time;
    MPI_Request pending[12];
    MPI_Comm cart;
    MPI_Init(&argc, &argv);
    read_sides(argv[1], dims);
    read_sides(argv[2], mesh);
    MPI_Cart_create(MPI_COMM_WORLD, 3, dims, periods, 0, &cart);
    MPI_Comm_rank(cart, &rank);
    MPI_Barrier(cart);

    time = -MPI_Wtime();
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2, second = (axis + 1) % 3, third = (axis + 2) % 3;
        const int area = (int)(1.0 * mesh[second] / dims[second] * mesh[third] / dims[third]);
        int from, to;
        MPI_Cart_shift(cart, axis, face % 2 * 2 - 1, &from, &to);
        halos[face] = calloc((size_t)area, sizeof(double));
        halos[6 + face] = calloc((size_t)area, sizeof(double));
        MPI_Irecv(halos[face], area, MPI_DOUBLE, from, face, cart, &pending[face]);
        MPI_Isend(halos[6 + face], area, MPI_DOUBLE, to, face, cart, &pending[6 + face]);
    }
    MPI_Waitall(12, pending, MPI_STATUSES_IGNORE);
    time += MPI_Wtime();

    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, cart);
    if (rank == 0)
        printf("%.0f\n", time * 1e6);
    for (int each = 0; each < 12; ++each)
        free(halos[each]);
    MPI_Comm_free(&cart);
    return MPI_Finalize();
}
