#include "opal/cart/outline.hpp"

#include <algorithm>
#include <numeric>

namespace hwsplit::opal::cart {

outline::outline(const region& cells)
    : shape_(&cells.shape()), extents_(cells.extents()), rings_(cells.rings()),
      cells_(cells.cells()) {}

double outline::cuts(int axis, double slices) const {
    return slices <= 1 ? 0 : (rings_[axis] ? slices : slices - 1) * section(axis);
}

sweep outline::axes_by_section() const {
    sweep order;
    per_axis<double> sections;
    for (int axis = 0; axis < ndims(); ++axis) {
        sections[axis] = is_thin(axis) ? HUGE_VAL : section(axis);
        int place = axis;
        for (; place > 0 && sections[order.axes[place - 1]] > sections[axis] * 1.000001; --place)
            order.axes[place] = order.axes[place - 1];
        order.axes[place] = static_cast<std::uint8_t>(axis);
    }
    return order;
}

outline outline::slice(int axis, double share) const {
    outline thinner = *this;
    thinner.extents_[axis] = std::max(1.0, extents_[axis] * share);
    thinner.rings_[axis] = false;
    thinner.cells_ *= share;
    return thinner;
}

// Cuts across the first `axes` only. Their sum is least when each axis bears the same weight, but
// no slice can be thinner than a cell.
lattice outline::balanced_lattice(const sweep& order, int axes, double parts) const {
    lattice found{{}, 0};
    const auto is_thinnest = [&](int axis) { return found.slices[axis] == extents_[axis]; };
    const double unit = section(order.axes[0]);
    for (bool settled = false; !settled;) {
        double product = parts;
        int open = 0;
        for (int step = 0; step < axes; ++step) {
            const int axis = order.axes[step];
            product *= is_thinnest(axis) ? 1 / extents_[axis] : section(axis) / unit;
            open += is_thinnest(axis) ? 0 : 1;
        }
        if (open == 0 && product > 1.01 && axes < ndims())
            return {};
        const double each = unit * (open > 1 ? std::pow(product, 1.0 / open) : product);
        settled = true;
        for (int step = 0; step < axes; ++step)
            if (const int axis = order.axes[step]; !is_thinnest(axis)) {
                found.slices[axis] = std::min(each / section(axis), extents_[axis]);
                settled = settled && !is_thinnest(axis);
            }
    }
    for (int step = 0; step < axes; ++step) {
        const int axis = order.axes[step];
        if (found.slices[axis] < 1)
            return {};
        found.weight += cuts(axis, found.slices[axis]);
    }
    return found;
}

lattice outline::ideal_lattice(double parts) const {
    lattice best;
    const sweep order = axes_by_section();
    for (int axes = 1; axes <= ndims(); ++axes)
        if (const lattice trial = balanced_lattice(order, axes, parts); trial.weight < best.weight)
            best = trial;
    return best;
}

// The axes before `axis` have their sides, and those that remain must hold `part_cells`.
void outline::extend_lattice(lattice trial, int axis, int part_cells, lattice& best,
                             int& tries) const {
    if (axis == ndims()) {
        if (part_cells == 1)
            best = trial;
        return;
    }
    const auto extent = static_cast<int>(std::lround(extents_[axis]));
    const int longest = std::gcd(extent, part_cells);
    const double before = trial.weight;
    for (int side = longest; side >= (axis + 1 < ndims() ? 1 : longest) && tries > 0; --side)
        if (longest % side == 0) {
            --tries;
            trial.slices[axis] = static_cast<double>(extent) / side;
            trial.weight = before + cuts(axis, trial.slices[axis]);
            if (trial.weight < best.weight)
                extend_lattice(trial, axis + 1, part_cells / side, best, tries);
        }
}

lattice outline::exact_lattice(int part_cells) const {
    lattice best;
    // Enough for 1,024 cells in 8 dimensions; beyond, the best so far is taken.
    int tries = 50000;
    extend_lattice({{}, 0}, 0, part_cells, best, tries);
    return best;
}

} // namespace hwsplit::opal::cart
