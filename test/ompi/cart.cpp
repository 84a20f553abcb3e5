// Cartesian communicators, on nodes that the ranks pretend.
#include "test/ompi/job.hpp"

#include <algorithm>
#include <cmath>
#include <random>

using namespace test;

namespace {

using numbers = std::vector<int>;
using weights = std::pair<double, double>;

const int bounded[9] = {};
const int wrapped[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};

// A letter for each rank.
void put_on_nodes(const std::string& nodes) {
    pretend_host(nodes.substr(static_cast<std::size_t>(rank), 1));
}

MPI_Comm mapped(numbers dims, const int* periods, const double* mesh = nullptr) {
    MPI_Comm cart = MPI_COMM_NULL;
    EXPECT_EQ(hwsplit_cart_create(MPI_COMM_WORLD, static_cast<int>(dims.size()), dims.data(),
                                  periods, mesh, &cart),
              MPI_SUCCESS);
    return cart;
}

MPI_Comm by_mpi(const numbers& dims, const int* periods, int reorder = 0) {
    MPI_Comm cart = MPI_COMM_NULL;
    EXPECT_EQ(MPI_Cart_create(MPI_COMM_WORLD, static_cast<int>(dims.size()),
                              dims.empty() ? bounded : dims.data(), periods, reorder, &cart),
              MPI_SUCCESS);
    return cart;
}

weights traffic(MPI_Comm cart, const char* resource, const double* mesh = nullptr) {
    weights found{-1, -1};
    EXPECT_EQ(hwsplit_cart_traffic(cart, resource, mesh, &found.first, &found.second), MPI_SUCCESS);
    return found;
}

// Of a communicator that is then freed.
weights between_nodes(MPI_Comm cart, const double* mesh = nullptr) {
    const weights found = traffic(cart, "Machine", mesh);
    consume(cart);
    return found;
}

// The node at each position.
std::string nodes_of(MPI_Comm cart, const std::string& nodes) {
    std::string found;
    for (const int member : consume(cart))
        found += nodes[static_cast<std::size_t>(member)];
    return found;
}

void expect_refusal(int ndims, numbers dims, const int* periods, const double* mesh,
                    bool has_output = true) {
    const numbers before = dims;
    MPI_Comm cart = MPI_COMM_WORLD;
    EXPECT_EQ(hwsplit_cart_create(MPI_COMM_WORLD, ndims, dims.empty() ? nullptr : dims.data(),
                                  periods, mesh, has_output ? &cart : nullptr),
              MPI_ERR_ARG);
    EXPECT(dims == before && (cart == MPI_COMM_NULL || !has_output));
}

const ranks as_given{0, 1, 2, 3, 4, 5, 6, 7};

} // namespace

TEST(traffic_counts_each_boundary_from_both_sides) {
    put_on_nodes("aaaabbcc");
    const double mesh[] = {10, 400};
    EXPECT_EQ(between_nodes(by_mpi({2, 4}, bounded)), weights{10, 4});
    EXPECT_EQ(between_nodes(by_mpi({2, 4}, wrapped)), weights{20, 8});
    EXPECT_EQ(between_nodes(by_mpi({2, 4}, bounded), mesh), weights{8 * 100 + 2 * 5, 400});
    EXPECT_EQ(between_nodes(by_mpi({1, 1, 1, 1, 1, 1, 1, 1, 8}, wrapped)), weights{6, 2});
    if (MPI_Comm point = by_mpi({}, bounded); point != MPI_COMM_NULL)
        EXPECT_EQ(between_nodes(point), weights{0, 0});
}

TEST(a_rank_in_no_instance_is_one_of_its_own) {
    bind_ranks({"0", "1", "2", "3", "8", "9", "0-15", "0-15"});
    MPI_Comm line = by_mpi({8}, bounded);
    EXPECT_EQ(traffic(line, "hwloc://Package"), weights{6, 2});
    EXPECT_EQ(traffic(line, "Rack"), weights{14, 2});
    consume(line);
}

TEST(nodes_get_blocks_in_any_order_of_ranks) {
    for (const char* nodes : {"aaaabbbb", "abababab", "abbabaab"}) {
        put_on_nodes(nodes);
        EXPECT_EQ(nodes_of(mapped({2, 4}, bounded), nodes), "aabbaabb");
    }
}

TEST(the_communicator_has_the_grid_and_the_parents_error_handler) {
    put_on_nodes("abcabcab");
    const int periods[] = {0, 7, 0};
    MPI_Comm cart = mapped({2, 2, 2}, periods);
    numbers dims(3);
    numbers found(3);
    numbers coordinates(3);
    MPI_Cart_get(cart, 3, dims.data(), found.data(), coordinates.data());
    EXPECT(dims == numbers{2, 2, 2} && found[0] == 0 && found[1] != 0 && found[2] == 0);
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(cart, &handler);
    EXPECT(handler == MPI_ERRORS_RETURN);
    MPI_Errhandler_free(&handler);
    EXPECT_EQ(consume(cart), consume(mapped({2, 2, 2}, periods)));
}

TEST(an_order_that_cannot_be_improved_is_kept) {
    bind_ranks({"0-15"});
    EXPECT_EQ(consume(mapped({2, 4}, wrapped)), as_given);
    put_on_nodes("abbbcccc");
    EXPECT_EQ(consume(mapped({8}, bounded)), as_given);
}

TEST(no_order_of_ranks_is_made_worse) {
    const std::vector<numbers> grids{{8}, {2, 4}, {4, 2}, {2, 2, 2}, {1, 2, 1, 4}};
    std::mt19937 random(5);
    for (int round = 0; round < 20; ++round) {
        std::string nodes(8, 'a');
        std::generate(nodes.begin(), nodes.end(), [&] { return "abcd"[random() % 4]; });
        put_on_nodes(nodes);
        const numbers& dims = grids[random() % grids.size()];
        int periods[4];
        double mesh[4];
        std::generate_n(periods, 4, [&] { return static_cast<int>(random() % 2); });
        std::generate_n(mesh, 4, [&] { return static_cast<double>(8 + random() % 50); });
        EXPECT(between_nodes(mapped(dims, periods, mesh), mesh).first <=
               between_nodes(by_mpi(dims, periods), mesh).first);
    }
}

TEST(ranks_beyond_the_grid_get_null) {
    put_on_nodes("abababac");
    MPI_Comm cart = mapped({7}, bounded);
    EXPECT_EQ(cart == MPI_COMM_NULL, rank == 7);
    if (cart != MPI_COMM_NULL)
        EXPECT_EQ(between_nodes(cart), weights{2, 1});
    EXPECT_EQ(consume(mapped({1, 1}, wrapped)), mine({{0}}));
    EXPECT_EQ(nodes_of(mapped({4}, bounded), "abababac"), rank < 4 ? "aabb" : "");
}

TEST(free_dims_are_written_back_and_follow_the_mesh) {
    put_on_nodes("aabbccdd");
    const double mesh[] = {100, 5, 200};
    numbers dims{0, 1, 0};
    MPI_Comm cart = MPI_COMM_NULL;
    EXPECT_EQ(hwsplit_cart_create(MPI_COMM_WORLD, 3, dims.data(), bounded, mesh, &cart),
              MPI_SUCCESS);
    EXPECT_EQ(dims, numbers{2, 1, 4});
    EXPECT_EQ(between_nodes(cart, mesh).first, 2 * 3 * 500);
}

TEST(packages_and_then_numa_nodes_get_blocks) {
    bind_ranks({"0", "8", "4", "12", "14", "6", "10", "2"});
    MPI_Comm cart = mapped({2, 4}, bounded);
    EXPECT_EQ(traffic(cart, "Package"), weights{4, 2});
    EXPECT_EQ(traffic(cart, "NUMANode").first, 4 + 2 * 4);
    consume(cart);
}

TEST(nodes_under_one_switch_are_neighbours) {
    put_on_nodes("aabbccdd");
    setenv("HWSPLIT_LOCATION", rank / 2 % 2 == 0 ? "switch1=even" : "switch1=odd", 1);
    MPI_Comm cart = mapped({8}, bounded);
    EXPECT_EQ(traffic(cart, "Switch"), weights{2, 1});
    EXPECT_EQ(between_nodes(cart), weights{6, 2});
    unsetenv("HWSPLIT_LOCATION");
}

TEST(a_bad_argument_on_one_rank_is_an_error_on_all) {
    const bool odd_one = rank == 5;
    const double good[] = {1, 2};
    const double bad[] = {1, std::nan("")};
    expect_refusal(odd_one ? 0 : 2, {0, 4}, bounded, nullptr);
    expect_refusal(odd_one ? 9 : 2, numbers(9, 1), bounded, nullptr);
    expect_refusal(2, odd_one ? numbers() : numbers{2, 4}, bounded, nullptr);
    expect_refusal(2, {0, 4}, odd_one ? nullptr : bounded, nullptr);
    expect_refusal(2, {0, 4}, bounded, odd_one ? bad : good);
    expect_refusal(2, {0, 4}, bounded, nullptr, !odd_one);
    expect_refusal(2, {3, 3}, bounded, nullptr);
    expect_refusal(2, {3, 0}, bounded, nullptr);
    EXPECT_SAYS(last_error(), "does not divide 8");
}

TEST(arguments_that_differ_are_an_error_on_all) {
    const bool odd_one = rank == 7;
    const double meshes[] = {1, 1, 2};
    expect_refusal(odd_one ? 1 : 2, {2, 1}, bounded, nullptr);
    expect_refusal(2, odd_one ? numbers{4, 2} : numbers{2, 4}, bounded, nullptr);
    expect_refusal(2, {2, 2}, odd_one ? wrapped : bounded, nullptr);
    expect_refusal(2, {0, 0}, bounded, odd_one ? nullptr : meshes);
    expect_refusal(2, {0, 0}, bounded, odd_one ? meshes + 1 : meshes);
    EXPECT_SAYS(last_error(), "passed different dims, periods or meshes");
}

TEST(traffic_refuses_mistakes_on_all_ranks) {
    MPI_Comm cart = by_mpi({8}, bounded);
    const double mesh = 4;
    double total = -1;
    const auto code = [&](MPI_Comm comm, const char* resource, const double* sides, double* most) {
        return hwsplit_cart_traffic(comm, resource, sides, &total, most);
    };
    EXPECT_EQ(code(MPI_COMM_WORLD, "Machine", nullptr, &total), MPI_ERR_TOPOLOGY);
    EXPECT_EQ(code(cart, rank == 2 ? "Nod" : "Machine", nullptr, &total), MPI_ERR_ARG);
    EXPECT_EQ(code(cart, rank == 2 ? nullptr : "Machine", nullptr, &total), MPI_ERR_ARG);
    EXPECT_EQ(code(cart, rank == 2 ? "Core" : "Machine", nullptr, &total), MPI_ERR_ARG);
    EXPECT_EQ(code(cart, "Machine", rank == 2 ? &mesh : nullptr, &total), MPI_ERR_ARG);
    EXPECT_EQ(code(cart, "Machine", nullptr, rank == 2 ? nullptr : &total), MPI_ERR_ARG);
    EXPECT_EQ(total, 0);
    consume(cart);
}

TEST(an_inter_communicator_is_refused) {
    MPI_Comm inter = inter_communicator(rank < 4);
    MPI_Comm cart = MPI_COMM_WORLD;
    int dims = 0;
    EXPECT_EQ(hwsplit_cart_create(inter, 1, &dims, bounded, nullptr, &cart), MPI_ERR_COMM);
    consume(inter);
}

TEST(mpi_cart_create_reorders_only_if_rank_0_has_the_variable_and_all_ask) {
    put_on_nodes("aaaabbbb");
    const auto order_with = [](bool has_variable, const char* value, int reorder) {
        if (has_variable)
            setenv("HWSPLIT_REORDER", value, 1);
        MPI_Comm cart = by_mpi({2, 4}, bounded, reorder);
        unsetenv("HWSPLIT_REORDER");
        return nodes_of(cart, "aaaabbbb");
    };
    EXPECT_EQ(order_with(rank == 0, "1", 1), "aabbaabb");
    EXPECT_EQ(order_with(true, " True", -1), "aabbaabb");
    EXPECT_EQ(order_with(rank != 0, "1", 1), "aaaabbbb");
    EXPECT_EQ(order_with(true, "0", 1), "aaaabbbb");
    EXPECT_EQ(order_with(true, "1", 0), "aaaabbbb");
    EXPECT_EQ(order_with(true, "1", rank), "aaaabbbb");
}

TEST(mpi_cart_create_leaves_other_grids_and_mistakes_to_the_mpi) {
    const auto error_class = [](const numbers& dims) {
        MPI_Comm cart = MPI_COMM_NULL;
        int code = MPI_Cart_create(MPI_COMM_WORLD, 2, dims.data(), bounded, 1, &cart);
        MPI_Error_class(code, &code);
        return code;
    };
    const int too_large = error_class({3, 3});
    EXPECT(too_large != MPI_SUCCESS);
    setenv("HWSPLIT_REORDER", "1", 1);
    EXPECT_EQ(error_class({3, 3}), too_large);
    EXPECT_EQ(consume(by_mpi({1, 1, 1, 1, 1, 1, 2, 2, 2}, bounded, 1)), as_given);
    unsetenv("HWSPLIT_REORDER");
}

TEST(verbose_prints_the_traffic_before_and_after_once) {
    put_on_nodes("aaaabbbb");
    setenv("HWSPLIT_VERBOSE", "1", 1);
    EXPECT_EQ(standard_error_of([] { consume(mapped({2, 4}, bounded)); }),
              rank != 0 ? ""
                        : "hwsplit: rank 0 ordered a grid of 2x4: traffic between nodes 8 before "
                          "and 4 after; for the worst node, 4 and 2\n");
}
