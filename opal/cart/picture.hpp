// A grid as SVG, with a colour and a number for each node.
#pragma once

#include "opal/cart/numbering.hpp"

#include <string>

namespace hwsplit::opal::cart {

// The last two dimensions make a plane. The `caption` lines hold nothing that XML must escape.
std::string draw_grid(const numbering& grid, std::span<const std::string> caption);

} // namespace hwsplit::opal::cart
