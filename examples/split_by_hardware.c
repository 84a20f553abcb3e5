/* Standard MPI 4.1: splits by every resource that rank 0 knows, and prints the groups. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* A group is known by its lowest rank; -1 stands for none. */
static int group_by(const char* resource, int rank) {
    MPI_Info info;
    MPI_Comm group;
    int lowest = -1;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_hw_resource_type", resource);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &group);
    MPI_Info_free(&info);
    if (group != MPI_COMM_NULL) {
        MPI_Allreduce(&rank, &lowest, 1, MPI_INT, MPI_MIN, group);
        MPI_Comm_free(&group);
    }
    return lowest;
}

static void print_groups(const char* resource, const int* lowest, int size) {
    printf("%-18s", resource);
    for (int group = -1; group < size; ++group) {
        int members = 0;
        for (int rank = 0; rank < size; ++rank)
            if (lowest[rank] == group)
                printf("%s%d", members++ ? " " : group < 0 ? " in none: {" : " {", rank);
        printf("%s", members ? "}" : "");
    }
    printf("\n");
}

int main(int argc, char** argv) {
    int rank, size, count;
    MPI_Info hardware;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int* lowest = calloc((size_t)size, sizeof *lowest);

    /* Nodes may differ, so every rank follows rank 0's keys. */
    MPI_Get_hw_resource_info(&hardware);
    MPI_Info_get_nkeys(hardware, &count);
    MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (int number = 0; number < count; ++number) {
        char resource[MPI_MAX_INFO_KEY + 1] = "";
        if (rank == 0)
            MPI_Info_get_nthkey(hardware, number, resource);
        MPI_Bcast(resource, sizeof resource, MPI_CHAR, 0, MPI_COMM_WORLD);
        const int own = group_by(resource, rank);
        MPI_Gather(&own, 1, MPI_INT, lowest, 1, MPI_INT, 0, MPI_COMM_WORLD);
        if (rank == 0)
            print_groups(resource, lowest, size);
    }

    free(lowest);
    MPI_Info_free(&hardware);
    MPI_Finalize();
    return count > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
