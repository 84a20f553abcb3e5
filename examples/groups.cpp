// C++17: groups by NUMA node if every rank is in one, and counts the ranks through their leaders.
#include <hwsplit.hpp>

#include <cstdio>

int main(int argc, char** argv) try {
    using hwsplit::resource;
    MPI_Init(&argc, &argv);
    const auto local = hwsplit::split(MPI_COMM_WORLD, {resource::numa_node, resource::machine});
    const auto [own, groups] = hwsplit::index(MPI_COMM_WORLD, local);

    int counted = local.value().size();
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (const auto leaders = hwsplit::leaders(MPI_COMM_WORLD, local)) {
        MPI_Allreduce(MPI_IN_PLACE, &counted, 1, MPI_INT, MPI_SUM, *leaders);
        if (own == 0)
            std::printf("%d ranks in %d groups\n", counted, groups);
    }
    MPI_Bcast(&counted, 1, MPI_INT, 0, *local);
    MPI_Finalize();
    return counted == size ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
}
