// The ways worth trying to cut a region into slices, each of which holds whole parts.
#pragma once

#include "opal/cart/part_range.hpp"
#include "opal/cart/region.hpp"

namespace hwsplit::opal::cart {

struct slicing {
    // The slices follow each other along its first axis.
    sweep order;
    int slices = 2;
    // Each slice is as near as can be to a whole number of planes. Else their cells are even.
    bool whole_planes = false;
    // If not 0, there are two slices, and the first has this many parts.
    int first_parts = 0;
    // What all cuts inside the region would weigh, if the slices divided ideally.
    double estimate = 0;

    // The parts that go to the first `slices / 2` slices of a region that is `planes` thick.
    int parts_of_first_half(const part_range& parts, double planes) const;
};

// The most promising first, and only the plainest unless `thorough`. There are at least two parts.
std::vector<slicing> slicings_of(const region& cells, const part_range& parts, bool thorough);

} // namespace hwsplit::opal::cart
