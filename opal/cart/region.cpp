#include "opal/cart/region.hpp"

#include "opal/cart/scramble.hpp"

#include <algorithm>
#include <cmath>

namespace hwsplit::opal::cart {

region::region(const grid& shape) : region(shape, std::vector<box>{{{}, shape.dims}}) {}

region::region(const grid& shape, std::span<const int> sorted_positions) : shape_(&shape) {
    for (const int position : sorted_positions) {
        box cell{shape.cell_at(position), shape.cell_at(position)};
        for (int axis = 0; axis < shape.ndims; ++axis)
            ++cell.high[axis];
        boxes_.push_back(cell);
        // Cells join into rows, rows into planes, and so on.
        while (boxes_.size() > 1 && join(boxes_[boxes_.size() - 2], boxes_.back()))
            boxes_.pop_back();
        ++cells_;
    }
}

// Joins neighbouring boxes, or repeated cuts would multiply them.
region::region(const grid& shape, std::vector<box> boxes)
    : shape_(&shape), boxes_(std::move(boxes)) {
    std::size_t kept = 0;
    for (const box& next : boxes_) {
        cells_ += cells_in(next);
        std::size_t earlier = 0;
        while (earlier < kept && !join(boxes_[earlier], next))
            ++earlier;
        if (earlier == kept)
            boxes_[kept++] = next;
    }
    boxes_.resize(kept);
}

int region::cells_in(const box& part) const {
    int count = 1;
    for (int axis = 0; axis < shape_->ndims; ++axis)
        count *= part.high[axis] - part.low[axis];
    return count;
}

region::box region::bounds() const {
    box all = boxes_.front();
    for (const box& each : boxes_)
        for (int axis = 0; axis < shape_->ndims; ++axis) {
            all.low[axis] = std::min(all.low[axis], each.low[axis]);
            all.high[axis] = std::max(all.high[axis], each.high[axis]);
        }
    return all;
}

// Adds the second box to the first, if together they are a box.
bool region::join(box& first, const box& second) const {
    int along = -1;
    for (int axis = 0; axis < shape_->ndims; ++axis)
        if (first.low[axis] != second.low[axis] || first.high[axis] != second.high[axis]) {
            if (along >= 0)
                return false;
            along = axis;
        }
    if (first.high[along] == second.low[along])
        first.high[along] = second.high[along];
    else if (second.high[along] == first.low[along])
        first.low[along] = second.low[along];
    else
        return false;
    return true;
}

std::pair<region, region> region::cut(const sweep& order, int count) const {
    std::vector<box> first;
    std::vector<box> rest;
    first.reserve(boxes_.size() + 3);
    rest.reserve(boxes_.size() + 3);
    // Each axis decides all but one plane, which is left to the next axis.
    std::vector<box> open = boxes_;
    int open_cells = cells_;
    for (int step = 0; count > 0 && count < open_cells; ++step) {
        const int axis = order.axes[step];
        const bool reversed = order.reverses(axis);
        const int wanted_below = reversed ? open_cells - count : count;
        const auto cells_below = [&](int plane) {
            int below = 0;
            for (box part : open) {
                part.high[axis] = std::clamp(plane, part.low[axis], part.high[axis]);
                below += cells_in(part);
            }
            return below;
        };
        int plane = shape_->dims[axis];
        int beyond = 0;
        for (const box& part : open) {
            plane = std::min(plane, part.low[axis]);
            beyond = std::max(beyond, part.high[axis]);
        }
        int below = 0;
        while (beyond - plane > 1) {
            const int middle = plane + (beyond - plane) / 2;
            if (const int found = cells_below(middle); found <= wanted_below) {
                plane = middle;
                below = found;
            } else {
                beyond = middle;
            }
        }
        const int above_from = below == wanted_below ? plane : plane + 1;

        const int before = open_cells;
        std::size_t kept = 0;
        open_cells = 0;
        for (const box part : open) {
            const auto between = [&](int from, int to) {
                box piece = part;
                piece.low[axis] = std::max(from, part.low[axis]);
                piece.high[axis] = std::min(to, part.high[axis]);
                return piece;
            };
            if (part.low[axis] < plane)
                (reversed ? rest : first).push_back(between(0, plane));
            if (part.high[axis] > above_from)
                (reversed ? first : rest).push_back(between(above_from, shape_->dims[axis]));
            if (const box piece = between(plane, above_from); piece.low[axis] < piece.high[axis]) {
                open[kept++] = piece;
                open_cells += cells_in(piece);
            }
        }
        open.resize(kept);
        count -= reversed ? before - below - open_cells : below;
    }
    std::vector<box>& side = count > 0 ? first : rest;
    side.append_range(open);
    return {region(*shape_, std::move(first)), region(*shape_, std::move(rest))};
}

std::vector<int> region::positions() const {
    std::vector<int> all;
    all.reserve(static_cast<std::size_t>(cells_));
    for (const box& part : boxes_) {
        point cell = part.low;
        for (int left = cells_in(part); left > 0; --left) {
            all.push_back(shape_->position_of(cell));
            for (int axis = shape_->ndims - 1; axis >= 0 && ++cell[axis] == part.high[axis]; --axis)
                cell[axis] = part.low[axis];
        }
    }
    std::ranges::sort(all);
    return all;
}

// From the high side of the first box to the low side of the second.
int region::faces_between(const box& first, const box& second, int axis) const {
    const bool wraps = shape_->periodic[axis] && first.high[axis] == shape_->dims[axis];
    if (second.low[axis] != (wraps ? 0 : first.high[axis]))
        return 0;
    int faces = 1;
    for (int other = 0; other < shape_->ndims && faces > 0; ++other)
        if (other != axis)
            faces *= std::max(0, std::min(first.high[other], second.high[other]) -
                                     std::max(first.low[other], second.low[other]));
    return faces;
}

double region::surface() const {
    double weight = 0;
    for (int axis = 0; axis < shape_->ndims; ++axis) {
        const bool periodic = shape_->periodic[axis];
        long long faces = 0;
        for (const box& part : boxes_) {
            const long long side = cells_in(part) / (part.high[axis] - part.low[axis]);
            faces += periodic || part.low[axis] > 0 ? side : 0;
            faces += periodic || part.high[axis] < shape_->dims[axis] ? side : 0;
            for (const box& other : boxes_)
                faces -= 2LL * faces_between(part, other, axis);
        }
        weight += static_cast<double>(faces) * shape_->weight[axis];
    }
    return weight;
}

per_axis<double> region::centre() const {
    per_axis<double> mean;
    for (const box& part : boxes_) {
        const double cells = cells_in(part);
        for (int axis = 0; axis < shape_->ndims; ++axis)
            mean[axis] += cells * (0.5 * part.low[axis] + 0.5 * part.high[axis]);
    }
    for (double& sum : mean.values)
        sum /= cells_;
    return mean;
}

// A side of length s has a variance of s * s / 12.
per_axis<double> region::extents() const {
    const per_axis<double> mean = centre();
    per_axis<double> sides;
    for (const box& part : boxes_) {
        const double share = static_cast<double>(cells_in(part)) / cells_;
        for (int axis = 0; axis < shape_->ndims; ++axis) {
            const double side = part.high[axis] - part.low[axis];
            const double offset = part.low[axis] + side / 2 - mean[axis];
            sides[axis] += share * (side * side + 12 * offset * offset);
        }
    }
    for (int axis = 0; axis < shape_->ndims; ++axis)
        sides[axis] = std::sqrt(sides[axis]);
    return sides;
}

per_axis<bool> region::rings() const {
    const box all = bounds();
    per_axis<bool> round;
    for (int axis = 0; axis < shape_->ndims; ++axis)
        round[axis] =
            shape_->periodic[axis] && all.high[axis] - all.low[axis] == shape_->dims[axis];
    return round;
}

// A box adds the product of differences of scrambled coordinates. Those telescope, so the sum does
// not depend on how the cells are divided into boxes.
std::uint64_t region::form_digest() const {
    const box all = bounds();
    std::uint64_t sum = 0;
    for (const box& part : boxes_) {
        std::uint64_t product = 1;
        for (int axis = 0; axis < shape_->ndims; ++axis)
            product *= scramble(axis, part.high[axis] - all.low[axis]) -
                       scramble(axis, part.low[axis] - all.low[axis]);
        sum += product;
    }
    int edges = 0;
    for (int axis = 0; axis < shape_->ndims; ++axis)
        if (!shape_->periodic[axis])
            edges = edges * 4 + (all.low[axis] == 0 ? 2 : 0) +
                    (all.high[axis] == shape_->dims[axis] ? 1 : 0);
    return sum + scramble(-1, edges);
}

} // namespace hwsplit::opal::cart
