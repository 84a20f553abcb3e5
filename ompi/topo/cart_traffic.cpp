#include "ompi/topo/cart_traffic.hpp"

#include "ompi/communicator/collect.hpp"
#include "ompi/communicator/collective_call.hpp"
#include "opal/text/text.hpp"

namespace hwsplit::ompi {
namespace {

struct face {
    int neighbour;
    double weight;
};

// Asks the MPI, since its grids may have more dimensions than ours.
std::vector<int> dims_of(MPI_Comm cart) {
    int topology = MPI_UNDEFINED;
    check_handled(PMPI_Topo_test(cart, &topology));
    if (topology != MPI_CART)
        throw mpi_error(MPI_ERR_TOPOLOGY, "the communicator is not Cartesian");
    int ndims = 0;
    check_handled(PMPI_Cartdim_get(cart, &ndims));
    std::vector<int> dims(static_cast<std::size_t>(ndims));
    std::vector<int> periods(dims.size());
    std::vector<int> coordinates(dims.size());
    if (ndims > 0)
        check_handled(PMPI_Cart_get(cart, ndims, dims.data(), periods.data(), coordinates.data()));
    return dims;
}

std::vector<face> faces_of(const parent_comm& cart, std::span<const int> dims, const double* mesh) {
    std::vector<face> faces;
    for (int axis = 0; axis < std::ssize(dims); ++axis) {
        int below = MPI_PROC_NULL;
        int above = MPI_PROC_NULL;
        check_handled(PMPI_Cart_shift(cart.get(), axis, 1, &below, &above));
        for (const int neighbour : {below, above})
            if (neighbour != MPI_PROC_NULL && neighbour != cart.rank())
                faces.push_back({neighbour, opal::cart::face_weight(dims, mesh, axis)});
    }
    return faces;
}

// Of this rank's faces to ranks outside `instance`, which may be null.
double weight_leaving(MPI_Comm cart, const owned_comm& instance, std::span<const face> faces) {
    owned_group all;
    owned_group inside;
    if (instance) {
        check_handled(MPI_Comm_group(cart, all.out()));
        check_handled(MPI_Comm_group(instance.get(), inside.out()));
    }
    double weight = 0;
    for (const face& each : faces) {
        int found = MPI_UNDEFINED;
        if (instance)
            check(PMPI_Group_translate_ranks(all.get(), 1, &each.neighbour, inside.get(), &found));
        weight += found == MPI_UNDEFINED ? each.weight : 0;
    }
    return weight;
}

} // namespace

opal::cart::traffic traffic_of(MPI_Comm cart, const char* resource, const double* mesh,
                               const void* destinations) {
    const parent_comm parent(cart);
    parent.require_intra();
    std::vector<face> faces;
    const collective_call call(parent, operation::cart_traffic, [&](call_input& input) {
        require_pointer(resource, "resource");
        require_pointer(destinations, "an output argument");
        input.type = opal::parse_resource(resource);
        input.locate_in(input.type);
        const std::vector<int> dims = dims_of(cart);
        input.argument = opal::combined(opal::cart::check_mesh(mesh, static_cast<int>(dims.size())),
                                        opal::index_of(input.type));
        faces = faces_of(parent, dims, mesh);
    });
    call.require_equal_arguments("resources or meshes");
    const owned_comm instance = call.split();

    const double own = weight_leaving(cart, instance, faces);
    opal::cart::traffic between{own, own};
    if (instance)
        reduce(&between.most, 1, MPI_DOUBLE, MPI_SUM, instance.get());
    reduce(&between.total, 1, MPI_DOUBLE, MPI_SUM, cart);
    reduce(&between.most, 1, MPI_DOUBLE, MPI_MAX, cart);
    return between;
}

} // namespace hwsplit::ompi
