#include "opal/cart/free_dims.hpp"
#include "opal/cart/numbering.hpp"
#include "test/opal/cart/grids.hpp"
#include "test/support/suite.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace test;

namespace {

bool near(double first, double second) {
    return std::abs(first - second) <= 1e-9 * std::max(first, second);
}

cart::grid_request random_request(std::mt19937& random) {
    const auto ndims = static_cast<int>(1 + random() % 8);
    const auto longest = static_cast<unsigned>(std::lround(std::pow(2500, 1.0 / ndims)));
    int dims[8];
    int periods[8];
    double mesh[8];
    for (int axis = 0; axis < ndims; ++axis) {
        dims[axis] = static_cast<int>(1 + random() % longest);
        periods[axis] = static_cast<int>(random() % 2);
        mesh[axis] = std::pow(1.7, random() % 12);
    }
    return cart::make_grid_request(ndims, dims, periods, random() % 2 == 0 ? mesh : nullptr);
}

cart::traffic mapped(const numbers& dims, bool periodic, const numbers& sizes) {
    const cart::node_mapping mapping = map_nodes(request_for(dims, periodic), sizes);
    return count_traffic(mapping.shape, owners_of(mapping));
}

// The traffic between the instances of a level, given each position's member.
double total_between(const cart::grid& shape, const numbers& members, const cart::level& level) {
    cart::level owners;
    for (const int member : members)
        owners.push_back(level[static_cast<std::size_t>(member)]);
    return count_traffic(shape, owners).total;
}

cart::level round_robin(std::size_t members, std::size_t instances) {
    cart::level level(members);
    for (std::size_t member = 0; member < members; ++member)
        level[member] = 1 + member % instances;
    return level;
}

} // namespace

TEST(a_cut_takes_exactly_the_first_cells_of_its_order) {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        const cart::grid_request request = random_request(random);
        const cart::grid shape = request.with_dims(request.dims);
        for (cart::region cells(shape); cells.cells() > 1;) {
            cart::sweep order{{}, static_cast<std::uint8_t>(random())};
            std::iota(order.axes.begin(), order.axes.begin() + shape.ndims, 0);
            std::shuffle(order.axes.begin(), order.axes.begin() + shape.ndims, random);
            const auto key = [&](int position) {
                const cart::point cell = shape.cell_at(position);
                int place = 0;
                for (int step = 0; step < shape.ndims; ++step) {
                    const int axis = order.axes[step];
                    place = place * shape.dims[axis] + (order.reverses(axis) ? -1 : 1) * cell[axis];
                }
                return place;
            };
            const auto count =
                static_cast<int>(1 + random() % static_cast<unsigned>(cells.cells() - 1));
            numbers expected = cells.positions();
            std::nth_element(expected.begin(), expected.begin() + count, expected.end(),
                             [&](int first, int second) { return key(first) < key(second); });
            std::sort(expected.begin(), expected.begin() + count);
            std::sort(expected.begin() + count, expected.end());

            const auto [first, rest] = cells.cut(order, count);
            EXPECT_EQ(first.positions(), numbers(expected.begin(), expected.begin() + count));
            EXPECT_EQ(rest.positions(), numbers(expected.begin() + count, expected.end()));
            cells = random() % 2 == 0 ? first : rest;
            const cart::region rebuilt(shape, cells.positions());
            EXPECT(near(cells.surface(), weight_leaving(shape, cells.positions())));
            EXPECT(near(cells.surface(), rebuilt.surface()));
            EXPECT_EQ(cells.form_digest(), rebuilt.form_digest());
        }
    }
}

TEST(every_node_gets_its_count_of_cells_and_the_traffic_is_as_stated) {
    std::mt19937 random(2);
    for (long round = setting("HWSPLIT_TEST_GRIDS", 20); round > 0; --round) {
        const cart::grid_request request = random_request(random);
        const numbers sizes = random_sizes(random, request.cells_for(1 << 20), 100);
        std::vector<cart::level> network(random() % 3, cart::level(sizes.size()));
        for (cart::level& level : network)
            std::generate(level.begin(), level.end(), [&] { return random() % 4; });
        const cart::node_mapping mapping = map_nodes(request, sizes, network);
        const numbers owners = owners_of(mapping);
        for (std::size_t node = 0; node < sizes.size(); ++node)
            EXPECT_EQ(std::count(owners.begin(), owners.end(), node), sizes[node]);
        const cart::traffic counted = count_traffic(mapping.shape, owners);
        EXPECT(near(counted.total, mapping.nodes.between.total));
        EXPECT(near(counted.most, mapping.nodes.between.most));
    }
}

TEST(a_numbering_is_never_worse_than_node_by_node_and_is_the_same_each_time) {
    std::mt19937 random(3);
    for (int round = 0; round < 10; ++round) {
        const cart::grid_request request = random_request(random);
        const int cells = request.cells_for(1 << 20);
        const numbers sizes = random_sizes(random, cells + static_cast<int>(random() % 9), 150);
        const cart::numbering grid = number_grid(request, sizes);
        numbers nodes(grid.node_of_position().begin(), grid.node_of_position().end());
        EXPECT(near(count_traffic(grid.shape, nodes).total, grid.after.total));
        std::sort(nodes.begin(), nodes.end());
        EXPECT(near(count_traffic(grid.shape, nodes).total, grid.before.total));
        EXPECT(grid.after.total <= grid.before.total * (1 + 1e-9));
        EXPECT_EQ(number_grid(request, sizes).node_of_rank, grid.node_of_rank);
    }
}

TEST(nodes_that_can_be_equal_blocks_are) {
    // Blocks of 2x3x4, 4x4x7, 2x2x4x4, and of 5x8 beside 8x5.
    EXPECT_EQ(mapped({32, 24, 16}, true, numbers(512, 24)).total, 512 * 52);
    EXPECT_EQ(mapped({20, 20, 14}, true, numbers(50, 112)).total, 50 * 144);
    EXPECT_EQ(mapped({16, 16, 8, 8}, true, numbers(256, 64)).total, 256 * 192);
    EXPECT_EQ(mapped({148, 80}, true, numbers(296, 40)).total, 296 * 26);
}

// No n cells of a plane have a perimeter below 2 * ceil(2 * sqrt(n)).
TEST(sizes_that_do_not_divide_come_within_a_tenth_of_the_least_perimeter) {
    numbers uneven(20, 48);
    uneven.resize(41, 31);
    uneven.push_back(41 * 43 - 20 * 48 - 21 * 31);
    for (const auto& [dims, sizes] : {std::pair{numbers{50, 48}, numbers(50, 48)},
                                      {{53, 47}, numbers(47, 53)},
                                      {{41, 43}, uneven}}) {
        double least = 0;
        for (const int size : sizes)
            least += 2 * std::ceil(2 * std::sqrt(size));
        EXPECT(mapped(dims, true, sizes).total <= 1.1 * least);
    }
}

TEST(cuts_cross_the_light_faces) {
    const cart::node_mapping mapping =
        map_nodes(request_for({4, 4}, false, {40, 4000}), numbers(4, 4));
    EXPECT_EQ(mapping.nodes.between.total, 2 * 3 * 40);
}

TEST(free_dims_follow_the_mesh_and_keep_the_given_ones) {
    const auto chosen = [](const numbers& dims, const std::vector<double>& mesh,
                           const numbers& sizes) {
        return dims_of(map_nodes(request_for(dims, true, mesh), sizes).shape);
    };
    EXPECT_EQ(chosen({0, 0, 0}, {}, {24}), numbers{4, 3, 2});
    EXPECT_EQ(chosen({0, 0, 0}, {100, 200, 400}, numbers(8, 8)), numbers{2, 4, 8});
    EXPECT_EQ(chosen({0, 3, 0}, {}, {48}), numbers{4, 3, 4});
    EXPECT_EQ(chosen({0, 0}, {1, 5}, {6, 7}), numbers{1, 13});
    EXPECT_EQ(chosen(numbers(8, 0), {}, {256}), numbers(8, 2));
}

// 25 nodes are squares of the mesh in 60x40, and cannot be in the more compact 50x48.
TEST(free_dims_are_chosen_for_the_nodes) {
    const cart::node_mapping free = map_nodes(request_for({0, 0}, true, {1, 1}), numbers(25, 96));
    EXPECT(near(free.nodes.between.total, 2 * (5 + 5)));
}

TEST(the_most_compact_dims_are_found) {
    std::mt19937 random(4);
    for (int round = 0; round < 200; ++round) {
        const auto cells = static_cast<int>(1 + random() % 2000);
        const std::vector<double> mesh{1, std::pow(1.5, random() % 8), std::pow(2, random() % 3)};
        const auto surface = [&](int x, int y, int z) { return x + y / mesh[1] + z / mesh[2]; };
        double least = HUGE_VAL;
        for (int x = 1; x <= cells; ++x)
            for (int y = 1; cells % x == 0 && y <= cells / x; ++y)
                if (cells / x % y == 0)
                    least = std::min(least, surface(x, y, cells / x / y));
        const auto all = compact_dims(request_for({0, 0, 0}, false, mesh), cells, 5);
        EXPECT(near(surface(all.at(0)[0], all[0][1], all[0][2]), least));
        for (const cart::point& dims : all)
            EXPECT(dims[0] * dims[1] * dims[2] == cells &&
                   surface(dims[0], dims[1], dims[2]) <= 1.2501 * least);
    }
    const std::vector<double> lopsided{1e-18, 1e18, 2, 3, 5, 7, 1e9, 1e17};
    EXPECT(!compact_dims(request_for(numbers(8, 0), false, lopsided), 735134400, 24).empty());
}

TEST(switches_and_racks_get_blocks_of_nodes_whatever_their_order) {
    // 64 nodes of 2x2x2, under 8 switches in 2 racks.
    const cart::level switches = round_robin(64, 8);
    const cart::level racks = round_robin(64, 2);
    const cart::node_mapping mapping = map_nodes(request_for({8, 8, 8}, false), numbers(64, 8),
                                                 {switches, cart::level(64), racks});
    const numbers nodes = owners_of(mapping);
    EXPECT_EQ(count_traffic(mapping.shape, nodes).total, 2 * 9 * 64);
    EXPECT_EQ(total_between(mapping.shape, nodes, switches), 2 * 3 * 64);
    EXPECT_EQ(total_between(mapping.shape, nodes, racks), 2 * 64);
}

// Of the equally good divisions among 6 nodes, only some can be parted by one flat cut.
TEST(nodes_take_the_shapes_that_suit_the_switches_if_that_costs_nothing) {
    const cart::grid_request request = request_for({6, 2}, false);
    const cart::level switches = round_robin(6, 2);
    const cart::node_mapping mapping = map_nodes(request, numbers(6, 2), {switches});
    EXPECT_EQ(total_between(mapping.shape, owners_of(mapping), switches), 2 * 2);
    EXPECT_EQ(mapping.nodes.between.total, map_nodes(request, numbers(6, 2)).nodes.between.total);
}

TEST(ragged_nodes_under_switches_come_near_to_switches_mapped_alone) {
    const cart::grid_request request = request_for({31, 30, 28}, true);
    const cart::level switches = round_robin(465, 15);
    const cart::node_mapping mapping = map_nodes(request, numbers(465, 56), {switches});
    const double alone = map_nodes(request, numbers(15, 31 * 56)).nodes.between.total;
    EXPECT(total_between(mapping.shape, owners_of(mapping), switches) <= 1.25 * alone);
}

TEST(a_nodes_ranks_form_blocks_by_package_and_then_by_numa_node) {
    const cart::grid_request request = request_for({8, 4}, false);
    const cart::grid shape = request.with_dims(request.dims);
    const std::vector<cart::level> levels{round_robin(32, 2), round_robin(32, 8), cart::level(32)};
    const numbers positions = place_ranks(cart::region(shape), levels);
    numbers ranks(32, -1);
    for (std::size_t rank = 0; rank < 32; ++rank)
        ranks.at(static_cast<std::size_t>(positions[rank])) = static_cast<int>(rank);
    EXPECT_EQ(std::count(ranks.begin(), ranks.end(), -1), 0);
    EXPECT_EQ(total_between(shape, ranks, levels[0]), 2 * 4);
    EXPECT_EQ(total_between(shape, ranks, levels[1]), 2 * (3 * 4 + 8));
}

TEST(unbound_ranks_keep_their_order) {
    const cart::grid_request request = request_for({3, 2}, true);
    const cart::grid shape = request.with_dims(request.dims);
    EXPECT_EQ(place_ranks(cart::region(shape), std::vector(3, cart::level(6))),
              numbers{0, 1, 2, 3, 4, 5});
}

TEST(two_billion_cells_are_divided_without_listing_them) {
    const cart::node_mapping mapping =
        map_nodes(request_for({1290, 1290, 1290}, true), numbers(43, 1290 * 1290 * 30));
    const cart::region last = piece_of(cart::region(mapping.shape), mapping.nodes.cuts, 42);
    EXPECT_EQ(last.cells(), 1290 * 1290 * 30);
    EXPECT(last.box_count() < 100);
    EXPECT(mapping.nodes.between.total < 1.1 * 43 * 6 * std::pow(last.cells(), 2.0 / 3));
}

TEST(bad_requests_are_refused_with_their_cause) {
    const auto refusal = [](const numbers& dims, const std::vector<double>& mesh) {
        return thrown<std::invalid_argument>([&] { request_for(dims, false, mesh).cells_for(12); });
    };
    EXPECT_SAYS(refusal(numbers(9, 1), {}), "1 to 8 dimensions, not 9");
    EXPECT_SAYS(refusal({3, -4}, {}), "dims[1] is negative");
    EXPECT_SAYS(refusal({65536, 65536}, {}), "more than the 12 ranks");
    EXPECT_SAYS(refusal({5, 0}, {}), "does not divide 12");
    for (const double side : {0.0, -1.0, HUGE_VAL, std::nan("")})
        EXPECT_SAYS(refusal({3, 4}, {1, side}), "mesh[1] must be a positive size");
}
