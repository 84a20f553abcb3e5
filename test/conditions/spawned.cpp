// Two ranks spawn two more, and all split the inter-communicator and the merged one. The status is
// 77 if the MPI cannot spawn here.
#include <mpi.h>

#include <cstdio>

namespace {

// The size of the group, with both of its sides.
int split(MPI_Comm parent, const char* key, const char* value) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Comm group = MPI_COMM_NULL;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    MPI_Comm_split_type(parent, MPI_COMM_TYPE_RESOURCE_GUIDED, 0, info, &group);
    MPI_Info_free(&info);
    int size = 0;
    int inter = 0;
    int remote_size = 0;
    MPI_Comm_size(group, &size);
    MPI_Comm_test_inter(group, &inter);
    if (inter != 0)
        MPI_Comm_remote_size(group, &remote_size);
    MPI_Comm_free(&group);
    return size + remote_size;
}

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm merged = MPI_COMM_NULL;
    MPI_Comm_get_parent(&inter);
    const bool child = inter != MPI_COMM_NULL;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (!child && MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                                 &inter, MPI_ERRCODES_IGNORE) != MPI_SUCCESS) {
        MPI_Finalize();
        return 77;
    }
    MPI_Intercomm_merge(inter, child ? 1 : 0, &merged);
    const int across = split(inter, "mpi_hw_resource_type", "Machine");
    const int together = split(merged, "mpi_hw_resource_type", "Machine");
    const int world = split(merged, "mpi_pset_name", "mpi://WORLD");
    std::printf("%s: %d %d %d\n", child ? "child" : "parent", across, together, world);
    MPI_Comm_free(&merged);
    MPI_Comm_disconnect(&inter);
    return MPI_Finalize();
}
