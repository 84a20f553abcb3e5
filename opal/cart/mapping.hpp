// Which rank goes where in a grid. Nothing here holds an entry for each rank of the job: one
// process divides the grid among the nodes, and each node then finds its own cells from the cuts.
#pragma once

#include "opal/cart/levels.hpp"
#include "opal/cart/partition.hpp"

namespace hwsplit::opal::cart {

struct node_mapping {
    grid shape;
    // Its parts are the nodes.
    partition nodes;
    bool follows_network = false;

    // Whether to prefer this to the order in which the ranks were given.
    bool improves_on(const traffic& given) const;
};

// `node_sizes` are positive, and add up to `request.cells_for(ranks)`. The levels of `network` may
// come in any order. The search compares rounded numbers, so one process runs it for all.
node_mapping map_nodes(const grid_request& request, std::span<const int> node_sizes,
                       std::vector<level> network = {});

// The position of each rank of a node, among its `cells`. The first of `levels` matters most.
std::vector<int> place_ranks(const region& cells, std::span<const level> levels);

} // namespace hwsplit::opal::cart
