// Gives neighbouring pieces of a grid to nodes that are near each other in the network.
#pragma once

#include "opal/cart/levels.hpp"
#include "opal/cart/partition.hpp"

namespace hwsplit::opal::cart {

// Rearranges `nodes`, without adding to the traffic between them. `network` goes from the top down.
void follow_network(const grid& shape, std::span<const int> node_sizes,
                    std::span<const level> network, partition& nodes);

} // namespace hwsplit::opal::cart
