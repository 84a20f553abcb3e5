// A region taken as the box that it is nearest to, for estimates of what cutting it costs.
#pragma once

#include "opal/cart/region.hpp"

#include <cmath>

namespace hwsplit::opal::cart {

// A division of a box into equal boxes.
struct lattice {
    // Along each axis; 0 or 1 where it is not cut.
    per_axis<double> slices;
    // Of all cuts, from one side. Infinite if there is no such division.
    double weight = HUGE_VAL;
};

class outline {
public:
    explicit outline(const region& cells);

    int ndims() const { return shape_->ndims; }
    double planes(int axis) const { return extents_[axis]; }
    bool is_thin(int axis) const { return extents_[axis] < 1.01; }
    double plane_cells(int axis) const { return cells_ / extents_[axis]; }
    // The weight of one flat cut across the axis, and of those that make `slices`.
    double section(int axis) const { return shape_->weight[axis] * plane_cells(axis); }
    double cuts(int axis, double slices) const;

    // The cheapest to cut across comes first.
    sweep axes_by_section() const;
    outline slice(int axis, double share) const;

    // The lightest lattice of so many parts, if counts of slices need not be whole.
    lattice ideal_lattice(double parts) const;
    // The lightest lattice whose boxes have exactly so many cells.
    lattice exact_lattice(int part_cells) const;

private:
    lattice balanced_lattice(const sweep& order, int axes, double parts) const;
    void extend_lattice(lattice trial, int axis, int part_cells, lattice& best, int& tries) const;

    const grid* shape_;
    per_axis<double> extents_;
    per_axis<bool> rings_;
    double cells_;
};

} // namespace hwsplit::opal::cart
