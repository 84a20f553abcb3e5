// Divides a region into parts of given sizes, with little traffic between them.
#pragma once

#include "opal/cart/region.hpp"

#include <functional>

namespace hwsplit::opal::cart {

// Divides a region in two: its first `cells` in that order go to the first `pieces`.
struct cut {
    sweep order;
    int cells = 0;
    int pieces = 0;
};

// A binary tree of cuts, in preorder: n - 1 cuts make n pieces.
using cut_tree = std::span<const cut>;

// The trees on each side of the first cut.
std::pair<cut_tree, cut_tree> halves_of(cut_tree cuts);

struct partition {
    std::vector<cut> cuts;
    // For each piece, the index of the size that it has.
    std::vector<int> part_of_piece;
    traffic between;
};

// `sizes` are positive, and add up to the region's cells. `work` limits the search beyond its first
// pass, and counts boxes cut: a million take about a tenth of a second.
partition divide(const region& cells, std::span<const int> sizes, long work);

// An exchange lasts as long as its slowest node. This searches again for a lighter worst part, and
// gives up 1% of the total for each 20% that it saves there.
void lighten_worst_part(const region& cells, std::span<const int> sizes, long work,
                        partition& parts);

// One piece, found without the others.
region piece_of(region cells, cut_tree cuts, int piece);

// In the order of the pieces.
void for_each_piece(const region& cells, cut_tree cuts,
                    const std::function<void(const region&)>& visit);

} // namespace hwsplit::opal::cart
