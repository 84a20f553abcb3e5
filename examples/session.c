/* A program without MPI_Init: splits by the process set in its argument, such as mpi://WORLD. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    const char* set = argc > 1 ? argv[1] : "hwloc://Machine";
    MPI_Session session;
    MPI_Group group;
    MPI_Comm all, members;
    MPI_Info info;
    int size = 0;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "example", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);

    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_pset_name", set);
    MPI_Comm_split_type(all, MPI_COMM_TYPE_RESOURCE_GUIDED, 0, info, &members);
    if (members != MPI_COMM_NULL) {
        MPI_Comm_size(members, &size);
        MPI_Comm_free(&members);
    }
    printf("%d in %s\n", size, set);

    MPI_Info_free(&info);
    MPI_Comm_free(&all);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    return size > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
