// Grids for the tests, and their traffic counted cell by cell.
#pragma once

#include "opal/cart/mapping.hpp"

#include <map>
#include <random>

namespace test {

namespace cart = hwsplit::opal::cart;
using numbers = std::vector<int>;

inline cart::grid_request request_for(const numbers& dims, bool periodic,
                                      const std::vector<double>& mesh = {}) {
    const numbers periods(dims.size(), periodic ? 1 : 0);
    return cart::make_grid_request(static_cast<int>(dims.size()), dims.data(), periods.data(),
                                   mesh.empty() ? nullptr : mesh.data());
}

inline numbers dims_of(const cart::grid& shape) {
    return {shape.dims.begin(), shape.dims.begin() + shape.ndims};
}

// `owners` has an entry for each position.
template <class Owner>
cart::traffic count_traffic(const cart::grid& shape, const std::vector<Owner>& owners) {
    std::map<Owner, double> leaving;
    for (std::size_t position = 0; position < owners.size(); ++position)
        for (int axis = 0; axis < shape.ndims; ++axis)
            for (const int step : {-1, 1}) {
                cart::point cell = shape.cell_at(static_cast<int>(position));
                cell[axis] += step;
                if (!shape.periodic[axis] && (cell[axis] < 0 || cell[axis] == shape.dims[axis]))
                    continue;
                cell[axis] = (cell[axis] + shape.dims[axis]) % shape.dims[axis];
                if (owners[static_cast<std::size_t>(shape.position_of(cell))] != owners[position])
                    leaving[owners[position]] += shape.weight[axis];
            }
    cart::traffic all;
    for (const auto& each : leaving)
        all.add({each.second, each.second});
    return all;
}

// As each node finds its cells: alone, from the cuts. -1 where none did.
inline numbers owners_of(const cart::node_mapping& mapping) {
    numbers owners(static_cast<std::size_t>(mapping.shape.cells()), -1);
    int piece = 0;
    for (const int node : mapping.nodes.part_of_piece)
        for (const int position :
             piece_of(cart::region(mapping.shape), mapping.nodes.cuts, piece++).positions())
            owners[static_cast<std::size_t>(position)] = node;
    return owners;
}

// Nodes of one size, or of any up to `largest`. The last takes what is left.
inline numbers random_sizes(std::mt19937& random, int cells, unsigned largest) {
    const bool equal = random() % 2 == 0;
    numbers sizes;
    for (int size = 0; cells > 0; cells -= sizes.back()) {
        if (size == 0 || !equal)
            size = static_cast<int>(1 + random() % largest);
        sizes.push_back(std::min(size, cells));
    }
    return sizes;
}

} // namespace test
