// A set of cells, kept as a few boxes, so that its size in memory does not grow with its cells.
#pragma once

#include "opal/cart/grid.hpp"

#include <cstdint>
#include <utility>
#include <vector>

namespace hwsplit::opal::cart {

// An order of cells: by their coordinate on the first of `axes`, then on the second, and so on.
struct sweep {
    per_axis<std::uint8_t> axes;
    // A bit for each axis that is taken from its high end.
    std::uint8_t reversed = 0;

    bool reverses(int axis) const { return (reversed >> axis & 1) != 0; }
};

// Refers to its grid, which must outlive it.
class region {
public:
    // The whole grid.
    explicit region(const grid& shape);
    region(const grid& shape, std::span<const int> sorted_positions);

    const grid& shape() const { return *shape_; }
    int cells() const { return cells_; }
    std::size_t box_count() const { return boxes_.size(); }

    // The first `count` cells in that order, and the rest. Exact, and so the same on every CPU.
    std::pair<region, region> cut(const sweep& order, int count) const;

    // Ascending.
    std::vector<int> positions() const;

    // The weight of the faces that leave the region.
    double surface() const;

    per_axis<double> centre() const;
    // The sides of the box whose cells are spread as widely as these.
    per_axis<double> extents() const;
    // Where the region goes all the way round a periodic grid, so that parting it takes two cuts.
    per_axis<bool> rings() const;

    // Equal for regions that have the same form, and touch the same edges of the grid.
    std::uint64_t form_digest() const;

private:
    struct box {
        point low;
        // One past the last cell.
        point high;
    };

    region(const grid& shape, std::vector<box> boxes);
    int cells_in(const box& part) const;
    box bounds() const;
    bool join(box& first, const box& second) const;
    int faces_between(const box& first, const box& second, int axis) const;

    const grid* shape_;
    std::vector<box> boxes_;
    int cells_ = 0;
};

} // namespace hwsplit::opal::cart
