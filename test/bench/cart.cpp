// The parts of the benchmark that test/bench/cart.sh launches.
#include "opal/cart/mapping.hpp"
#include "test/bench/timing.hpp"

#include <hwsplit.h>

#include <array>

namespace {

namespace cart = hwsplit::opal::cart;
using triple = std::array<int, 3>;
constexpr triple periods{1, 1, 1};

// Sends the six faces of this rank's share of the mesh, a double for each point.
class halo_exchange {
public:
    halo_exchange(MPI_Comm comm, const triple& dims, const std::array<double, 3>& mesh)
        : comm_(comm) {
        for (int face = 0; face < 6; ++face) {
            const double area = cart::face_weight(dims, mesh.data(), face / 2);
            faces_.push_back({std::vector<double>(static_cast<std::size_t>(area)), {}, 0, 0});
            faces_.back().in = faces_.back().out;
            MPI_Cart_shift(comm, face / 2, face % 2 * 2 - 1, &faces_.back().from,
                           &faces_.back().to);
        }
        hwsplit_cart_traffic(comm, "Machine", mesh.data(), &total, &most);
    }

    void run() {
        std::array<MPI_Request, 12> pending{};
        MPI_Request* next = pending.data();
        int tag = 0;
        for (halo& face : faces_) {
            const auto count = static_cast<int>(face.in.size());
            MPI_Irecv(face.in.data(), count, MPI_DOUBLE, face.from, tag, comm_, next++);
            MPI_Isend(face.out.data(), count, MPI_DOUBLE, face.to, tag++, comm_, next++);
        }
        std::array<MPI_Status, 12> statuses{};
        MPI_Waitall(12, pending.data(), statuses.data());
    }

    double total = 0;
    double most = 0;

private:
    struct halo {
        std::vector<double> out;
        std::vector<double> in;
        int from;
        int to;
    };

    MPI_Comm comm_;
    std::vector<halo> faces_;
};

// MPI's dims and order, against our order of those dims, and against our dims and order.
void time_halos(const char* name, const std::array<double, 3>& mesh, int rounds) {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    std::array<triple, 3> dims{};
    std::array<MPI_Comm, 3> carts{};
    MPI_Dims_create(size, 3, dims[0].data());
    dims[1] = dims[0];
    MPI_Cart_create(MPI_COMM_WORLD, 3, dims[0].data(), periods.data(), 1, carts.data());
    std::vector<halo_exchange> exchanges;
    for (std::size_t which = 0; which < 3; ++which) {
        if (which > 0)
            hwsplit_cart_create(MPI_COMM_WORLD, 3, dims[which].data(), periods.data(), mesh.data(),
                                &carts[which]);
        exchanges.emplace_back(carts[which], dims[which], mesh);
    }
    std::array<std::vector<double>, 3> times;
    for (int round = -2; round < rounds; ++round)
        for (std::size_t which = 0; which < 3; ++which)
            if (const double time = bench::slowest([&] { exchanges[which].run(); }); round >= 0)
                times[which].push_back(time);
    const std::array orders{"MPI", "our order", "our dims too"};
    for (std::size_t which = 0; which < 3; ++which) {
        if (bench::is_rank_0())
            std::printf(
                "  %-6s %-13s %2dx%2dx%2d  %7.1f MB between hosts  %9.0f us   ratio %5.2f\n", name,
                orders[which], dims[which][0], dims[which][1], dims[which][2],
                exchanges[which].total * sizeof(double) / 1e6, bench::median(times[which]),
                bench::median(times[0]) / bench::median(times[which]));
        MPI_Comm_free(&carts[which]);
    }
}

// All that rank 0 does, and then what one leader does. 32 nodes share a switch.
void time_mapping(const triple& dims, int ranks, int per_node) {
    std::vector<int> sizes(static_cast<std::size_t>(ranks / per_node), per_node);
    if (ranks % per_node != 0)
        sizes.push_back(ranks % per_node);
    std::vector<cart::level> network(1, cart::level(sizes.size()));
    for (std::size_t node = 0; node < sizes.size(); ++node)
        network[0][node] = 1 + node / 32;
    cart::node_mapping mapping;
    const double time = bench::microseconds_of([&] {
        mapping = map_nodes(cart::make_grid_request(3, dims.data(), periods.data(), nullptr), sizes,
                            network);
        const cart::region own = piece_of(cart::region(mapping.shape), mapping.nodes.cuts, 0);
        std::vector<cart::level> levels(3, cart::level(static_cast<std::size_t>(own.cells())));
        for (std::size_t level = 0; level < 3; ++level)
            for (std::size_t rank = 0; rank < levels[level].size(); ++rank)
                levels[level][rank] = 1 + rank / (64U >> level);
        place_ranks(own, levels);
    });
    std::printf("  %8d ranks, %3d a node, %s dims %3dx%3dx%3d  %6.0f ms, %5zu kB of cuts\n", ranks,
                per_node, dims[0] == 0 ? "free " : "given", mapping.shape.dims[0],
                mapping.shape.dims[1], mapping.shape.dims[2], time / 1e3,
                mapping.nodes.cuts.size() * sizeof(cart::cut) / 1000);
}

} // namespace

int main(int argc, char** argv) {
    if (argc == 1) {
        time_mapping({50, 50, 40}, 100000, 128);
        time_mapping({100, 100, 100}, 1000000, 128);
        time_mapping({0, 0, 0}, 1000000, 128);
        time_mapping({100, 100, 100}, 1000000, 12);
        time_mapping({250, 200, 200}, 10000000, 128);
        return 0;
    }
    const int rounds = std::stoi(argv[1]);
    MPI_Init(&argc, &argv);
    time_halos("cube", {512, 512, 512}, rounds);
    time_halos("1:2:4", {256, 512, 1024}, rounds);
    return MPI_Finalize();
}
