/* Code that uses the layer, written as the standard's example for the query is. */
#include <mpi.h>
#include <stdio.h>

/* The size of this rank's group, or 0. */
static int group_size(int (*split)(MPI_Comm, int, int, MPI_Info, MPI_Comm*), MPI_Comm parent,
                      int type, MPI_Info info) {
    MPI_Comm group = MPI_COMM_NULL;
    int size = 0;
    split(parent, type, 0, info, &group);
    if (group != MPI_COMM_NULL) {
        MPI_Comm_size(group, &size);
        MPI_Comm_free(&group);
    }
    return size;
}

static int by_name(MPI_Comm parent, int type, int key, MPI_Info info, MPI_Comm* group) {
    return MPI_Comm_split_type(parent, type, key, info, group);
}

/* A call and a function pointer are different relocations, and either may miss the layer. */
void use_layer(MPI_Comm parent) {
    static int (*volatile by_pointer)(MPI_Comm, int, int, MPI_Info, MPI_Comm*) =
        MPI_Comm_split_type;
    MPI_Info hardware = MPI_INFO_NULL;
    MPI_Info info = MPI_INFO_NULL;
    char value[6] = "none";
    int length = sizeof value;
    int found = 0;
    MPI_Get_hw_resource_info(&hardware);
    MPI_Info_get_string(hardware, "hwloc://Machine", &length, value, &found);
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_hw_resource_type", "hwloc://Machine");
    const int called = group_size(by_name, parent, MPI_COMM_TYPE_HW_GUIDED, info);
    const int pointed = group_size(by_pointer, parent, MPI_COMM_TYPE_RESOURCE_GUIDED, info);
    const int shared = group_size(by_name, parent, MPI_COMM_TYPE_SHARED, MPI_INFO_NULL);
    printf("%s %d %d %d\n", value, called, pointed, shared);
    MPI_Info_free(&info);
    MPI_Info_free(&hardware);
}
