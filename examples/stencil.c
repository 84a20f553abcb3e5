/* A five-point stencil on a periodic mesh, in MPI's order of ranks and then in hwsplit's. */
#include <hwsplit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, STEPS = 20 };

/* A checksum of the whole mesh, in which each point's place counts. */
static unsigned long solve(MPI_Comm cart) {
    unsigned long u[SIDE + 2][SIDE + 2], next[SIDE + 2][SIDE + 2] = {{0}}, sum = 0;
    int dims[2], periods[2], at[2], up, down, left, right;
    MPI_Datatype row, column;
    MPI_Cart_get(cart, 2, dims, periods, at);
    MPI_Cart_shift(cart, 0, 1, &up, &down);
    MPI_Cart_shift(cart, 1, 1, &left, &right);
    MPI_Type_contiguous(SIDE, MPI_UNSIGNED_LONG, &row);
    MPI_Type_vector(SIDE, 1, SIDE + 2, MPI_UNSIGNED_LONG, &column);
    MPI_Type_commit(&row);
    MPI_Type_commit(&column);

    for (int i = 1; i <= SIDE; ++i)
        for (int j = 1; j <= SIDE; ++j)
            next[i][j] = (at[0] * SIDE + i) * 1009UL ^ (at[1] * SIDE + j) * 31UL;
    for (int step = 0; step < STEPS; ++step) {
        MPI_Status status;
        memcpy(u, next, sizeof u);
        MPI_Sendrecv(&u[1][1], 1, row, up, 0, &u[SIDE + 1][1], 1, row, down, 0, cart, &status);
        MPI_Sendrecv(&u[SIDE][1], 1, row, down, 1, &u[0][1], 1, row, up, 1, cart, &status);
        MPI_Sendrecv(&u[1][1], 1, column, left, 2, &u[1][SIDE + 1], 1, column, right, 2, cart,
                     &status);
        MPI_Sendrecv(&u[1][SIDE], 1, column, right, 3, &u[1][0], 1, column, left, 3, cart, &status);
        for (int i = 1; i <= SIDE; ++i)
            for (int j = 1; j <= SIDE; ++j)
                next[i][j] = (u[i][j] + u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 5;
    }
    for (int i = 1; i <= SIDE; ++i)
        for (int j = 1; j <= SIDE; ++j)
            sum += next[i][j] * ((at[0] * SIDE + i) * dims[1] * SIDE + at[1] * SIDE + j);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UNSIGNED_LONG, MPI_SUM, cart);
    MPI_Type_free(&row);
    MPI_Type_free(&column);
    return sum;
}

int main(int argc, char** argv) {
    const char* names[2] = {"MPI's", "hwsplit's"};
    int dims[2] = {0, 0}, periods[2] = {1, 1}, rank;
    unsigned long sums[2];
    MPI_Comm carts[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hwsplit_cart_create(MPI_COMM_WORLD, 2, dims, periods, NULL, &carts[1]);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &carts[0]);

    for (int order = 0; order < 2; ++order) {
        double total, most;
        sums[order] = solve(carts[order]);
        hwsplit_cart_traffic(carts[order], "Machine", NULL, &total, &most);
        if (rank == 0)
            printf("%dx%d in %s order: checksum %lu, with %g faces between nodes\n", dims[0],
                   dims[1], names[order], sums[order], total);
        MPI_Comm_free(&carts[order]);
    }
    MPI_Finalize();
    return sums[0] == sums[1] ? EXIT_SUCCESS : EXIT_FAILURE;
}
