/* A program that knows nothing of the layer. It calls use_layer, which it links or, with PLUGIN,
 * opens from each argument after MPI_Init. With "alone" first, only rank 0 opens them. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

void use_layer(MPI_Comm parent);

int main(int argc, char** argv) {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Init(&argc, &argv);
#ifdef PLUGIN
    int rank = 0;
    const int alone = strcmp(argv[1], "alone") == 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int number = 1 + alone; number < argc && (rank == 0 || !alone); ++number) {
        void* plugin = dlopen(argv[number], RTLD_NOW);
        if (!plugin)
            return puts(dlerror());
        ((void (*)(MPI_Comm))dlsym(plugin, "use_layer"))(alone ? MPI_COMM_SELF : MPI_COMM_WORLD);
    }
#else
    use_layer(MPI_COMM_WORLD);
#endif
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_free(&node);
    return MPI_Finalize();
}
