/* Two ranks spawn two more, of the program in the first argument, and all split the
 * inter-communicator and the merged one. With "multiple" next, MPI_Comm_spawn_multiple does it. The
 * status is 77 if the MPI cannot spawn here. */
#include <hwsplit/config.h>
#include <mpi.h>
#include <stdio.h>

/* The size of the group, with both of its sides. */
static int split(MPI_Comm parent, int type, const char* key, const char* value) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Comm group = MPI_COMM_NULL;
    int size = 0;
    int inter = 0;
    int remote_size = 0;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    MPI_Comm_split_type(parent, type, 0, info, &group);
    MPI_Info_free(&info);
    MPI_Comm_size(group, &size);
    MPI_Comm_test_inter(group, &inter);
    if (inter)
        MPI_Comm_remote_size(group, &remote_size);
    MPI_Comm_free(&group);
    return size + remote_size;
}

static int spawn(char* program, int multiple, MPI_Comm* inter) {
    char* arguments[] = {"a $b 'c'", NULL};
    char* programs[] = {program, program};
    char** lists[] = {arguments, arguments};
    int counts[] = {1, 1};
    MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (multiple)
        return MPI_Comm_spawn_multiple(2, programs, lists, counts, infos, 1, MPI_COMM_WORLD, inter,
                                       MPI_ERRCODES_IGNORE);
    return MPI_Comm_spawn(program, arguments, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, inter,
                          MPI_ERRCODES_IGNORE);
}

int main(int argc, char** argv) {
    const int guided = HWSPLIT_COMM_TYPE_RESOURCE_GUIDED;
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm merged = MPI_COMM_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&inter);
    const int child = inter != MPI_COMM_NULL;
    if (!child && spawn(argv[1], argc > 2, &inter) != MPI_SUCCESS) {
        MPI_Finalize();
        return 77;
    }
    MPI_Intercomm_merge(inter, child, &merged);
    const int across = split(inter, guided, "mpi_hw_resource_type", "Machine");
    const int together = split(merged, guided, "mpi_hw_resource_type", "Machine");
    const int world = split(merged, guided, "mpi_pset_name", "mpi://WORLD");
    /* Whether the MPI shares memory between jobs is its own affair, but the call must return. */
    split(merged, MPI_COMM_TYPE_SHARED, "no", "hint");
    printf("%s: %d %d %d\n", child ? argv[argc - 1] : "parent", across, together, world);
    MPI_Comm_free(&merged);
    MPI_Comm_disconnect(&inter);
    return MPI_Finalize();
}
