#include "opal/cart/slicing.hpp"

#include "opal/cart/outline.hpp"

#include <algorithm>

namespace hwsplit::opal::cart {
namespace {

// Up to so many parts, every cut in two is tried.
constexpr int few_parts = 8;

class slicing_list {
public:
    slicing_list(const region& cells, const part_range& parts, bool thorough)
        : box_(cells), parts_(parts), by_section_(box_.axes_by_section()),
          is_box_(cells.box_count() == 1) {
        const lattice ideal = box_.ideal_lattice(parts.count());
        for (int step = 0; step < box_.ndims(); ++step) {
            const int axis = by_section_.axes[step];
            if (step > 0 && box_.is_thin(axis))
                break;
            add_even(axis, ideal.slices[axis], thorough ? 1 : 0);
            if (thorough)
                add_uneven(axis, ideal.slices[axis]);
        }
        if (thorough)
            add_other_steps();
        std::ranges::stable_sort(ways, [](const slicing& first, const slicing& second) {
            return first.estimate < second.estimate;
        });
        if (thorough && is_box_ && parts.count() > few_parts && box_.ndims() <= 4)
            add_two_lattices();
        add_exact_lattice();
    }

    std::vector<slicing> ways;

private:
    sweep starting_with(int axis) const {
        sweep order = by_section_;
        const auto place = std::find(order.axes.begin(), order.axes.values.end(), axis);
        std::rotate(order.axes.begin(), place, place + 1);
        return order;
    }

    bool ends_with_a_plane(int axis, int parts) const {
        return is_box_ && parts_.cells_of_first(parts) % std::lround(box_.plane_cells(axis)) == 0;
    }

    // The estimate for `slices` slices of one thickness.
    double inside(int axis, double slices, double share, double parts) const {
        return slices > 0 && parts > 1.5
                   ? slices * box_.slice(axis, share).ideal_lattice(parts).weight
                   : 0;
    }

    void add(int axis, slicing way, bool flat, double inner_cuts) {
        way.order = starting_with(axis);
        way.estimate = box_.cuts(axis, way.slices) + inner_cuts;
        // A cut that ends within a plane has a step.
        if (!flat && box_.ndims() > 1)
            way.estimate += (way.slices - 1) * box_.section(way.order.axes[1]) / box_.planes(axis);
        ways.push_back(way);
    }

    void add_two(int axis, int first) {
        const int count = parts_.count();
        const auto is_this = [&](const slicing& other) {
            return other.first_parts == first && other.order.axes[0] == axis;
        };
        if (first <= 0 || first >= count || std::ranges::any_of(ways, is_this))
            return;
        const double share = 1.0 * parts_.cells_of_first(first) / parts_.cells();
        add(axis, {{}, 2, false, first}, ends_with_a_plane(axis, first),
            inside(axis, 1, share, first) + inside(axis, 1, 1 - share, count - first));
    }

    void add_slices(int axis, int slices) {
        const int count = parts_.count();
        const int each = count / slices;
        const int fuller = count % slices;
        const bool flat =
            ends_with_a_plane(axis, each) && (fuller == 0 || ends_with_a_plane(axis, each + 1));
        const double planes = std::round(box_.planes(axis));
        const bool planes_differ = !flat && count >= planes && planes >= slices;
        if (planes_differ) {
            const double thinner = std::floor(planes / slices);
            const double thicker_slices = planes - thinner * slices;
            const auto with = [&](double how_many, double thickness) {
                return inside(axis, how_many, thickness / planes, count * thickness / planes);
            };
            add(axis, {{}, slices, true}, false,
                with(slices - thicker_slices, thinner) + with(thicker_slices, thinner + 1));
        }
        add(axis, {{}, slices}, flat,
            inside(axis, slices - fuller, 1.0 * each / count, each) +
                inside(axis, fuller, (each + 1.0) / count, each + 1));
        if (planes_differ)
            ways.back().estimate = std::max(ways.back().estimate, ways.end()[-2].estimate * 1.001);
    }

    // About the ideal count of slices, give or take `leeway`.
    void add_even(int axis, double ideal, int leeway) {
        const int fewest = std::clamp(static_cast<int>(ideal) - leeway, 2, parts_.count());
        const int most = std::clamp(static_cast<int>(ideal) + 1 + leeway, 2, parts_.count());
        for (int slices = fewest; slices <= most; ++slices)
            if (slices > 2) {
                add_slices(axis, slices);
            } else {
                const double planes = box_.planes(axis);
                add_two(axis, slicing{{}, 2, true}.parts_of_first_half(parts_, planes));
                add_two(axis, slicing{}.parts_of_first_half(parts_, planes));
            }
    }

    // Two slices: with a flat cut, with one slice of the ideal thickness, or of one size of part.
    void add_uneven(int axis, double ideal) {
        const int count = parts_.count();
        std::vector<int> flat;
        bool size_changed = false;
        for (int first = 1; first < count; ++first) {
            if (ends_with_a_plane(axis, first))
                flat.push_back(first);
            if (count <= few_parts || (!size_changed && parts_.size_of(first) != parts_.size_of(0)))
                add_two(axis, first);
            size_changed = parts_.size_of(first) != parts_.size_of(0);
        }
        for (std::size_t index = 0; index < flat.size(); ++index)
            if (index < 2 || index == (flat.size() - 1) / 2)
                add_two(axis, flat[index]);
        const double thickness = std::floor(box_.planes(axis) / std::max(2.0, ideal));
        for (const double planes : {thickness, thickness + 1})
            add_two(axis, parts_.nearest(planes * box_.plane_cells(axis)));
    }

    // The same slices, from the other end or with their steps elsewhere.
    void add_other_steps() {
        const bool symmetric = is_box_ && parts_.are_equal();
        for (std::size_t index = 0, plain = ways.size(); index < plain; ++index) {
            const auto vary = [&](int second_axis, int reverse_first, int reverse_second) {
                slicing way = ways[index];
                auto& axes = way.order.axes;
                std::swap(axes[1], axes[second_axis]);
                way.order.reversed =
                    static_cast<std::uint8_t>(reverse_first << axes[0] | reverse_second << axes[1]);
                way.estimate *= 1.02;
                ways.push_back(way);
            };
            if (!symmetric && box_.ndims() > 1) {
                vary(1, 1, 0);
                vary(1, 0, 1);
                vary(1, 1, 1);
            }
            if (box_.ndims() > 2)
                vary(2, 0, 0);
        }
    }

    // Ragged parts weigh some 6% more than ideal ones.
    double likely_weight(int axis, const part_range& side) const {
        const outline slice = box_.slice(axis, 1.0 * side.cells() / parts_.cells());
        const double ragged = 1.06 * slice.ideal_lattice(side.count()).weight;
        return side.are_equal() ? std::min(ragged, slice.exact_lattice(side.size_of(0)).weight)
                                : ragged;
    }

    // The flat cut near an end that leaves most to exact lattices: 148 rows are 20 in fives and 128
    // in eights. No estimate sees that, so it goes first.
    void add_two_lattices() {
        slicing best{{}, 2, false, 0, HUGE_VAL};
        for (int axis = 0; axis < box_.ndims(); ++axis) {
            const auto planes = static_cast<int>(std::lround(box_.planes(axis)));
            const int plane = parts_.cells() / planes;
            for (int peeled = 1; peeled <= std::min(planes / 2, 32); ++peeled)
                for (const int before : {peeled, planes - peeled}) {
                    const int count = parts_.nearest(before * plane);
                    if (parts_.cells_of_first(count) != before * plane ||
                        (before > peeled && parts_.are_equal()))
                        continue;
                    const auto [first, rest] = parts_.divided_at(count);
                    const double weight =
                        box_.cuts(axis, 2) + likely_weight(axis, first) + likely_weight(axis, rest);
                    if (weight < best.estimate)
                        best = {starting_with(axis), 2, false, count, weight};
                }
        }
        if (best.estimate < 1.05 * ways[0].estimate)
            ways.insert(ways.begin(), best);
    }

    // Its weight is no estimate, so it goes ahead of slicings that promise a little less.
    void add_exact_lattice() {
        const lattice exact =
            is_box_ && parts_.are_equal() ? box_.exact_lattice(parts_.size_of(0)) : lattice();
        if (std::isinf(exact.weight))
            return;
        int axis = 0;
        while (exact.slices[axis] <= 1)
            ++axis;
        ways.insert(
            ways.begin() + (exact.weight <= ways[0].estimate * 1.1 ? 0 : 1),
            {starting_with(axis), static_cast<int>(exact.slices[axis]), false, 0, exact.weight});
    }

    outline box_;
    part_range parts_;
    sweep by_section_;
    bool is_box_;
};

} // namespace

int slicing::parts_of_first_half(const part_range& parts, double planes) const {
    if (first_parts != 0)
        return first_parts;
    const int half = slices / 2;
    double share = 1.0 * half / slices;
    if (whole_planes)
        share = std::floor(std::round(planes) * share + 0.499) / std::round(planes);
    return std::clamp(parts.nearest(parts.cells() * share), half, parts.count() - (slices - half));
}

std::vector<slicing> slicings_of(const region& cells, const part_range& parts, bool thorough) {
    return slicing_list(cells, parts, thorough).ways;
}

} // namespace hwsplit::opal::cart
