// The node of every position, for programs that number their own grid.
#pragma once

#include "opal/cart/grid.hpp"

#include <vector>

namespace hwsplit::opal::cart {

struct numbering {
    grid shape;
    // The node of each position, and then of each rank beyond the grid.
    std::vector<int> node_of_rank;
    // Between nodes, with ranks placed node by node, and with `node_of_rank`.
    traffic before;
    traffic after;

    std::span<const int> node_of_position() const {
        return std::span(node_of_rank).first(static_cast<std::size_t>(shape.cells()));
    }
};

// Throws std::invalid_argument if the grid does not suit the count of ranks.
numbering number_grid(const grid_request& request, std::span<const int> tasks_per_node);

} // namespace hwsplit::opal::cart
