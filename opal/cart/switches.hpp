// Gives neighbouring pieces of a grid to nodes that are near each other in the network.
#pragma once

#include "opal/cart/levels.hpp"
#include "opal/cart/partition.hpp"

namespace hwsplit::opal::cart {

// Exchanges pieces between nodes of equal size, which leaves the traffic between nodes as it is.
// `network` goes from the top down.
void follow_network(const grid& shape, std::span<const int> node_sizes,
                    std::span<const level> network, partition& nodes);

} // namespace hwsplit::opal::cart
