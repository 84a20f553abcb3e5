// Recursive slicing, with a search over the slicings.
//
// One pass takes the most promising slicing of each region. Further passes, while the work lasts,
// compare more of them by their true traffic. Regions of one form are solved once, so a regular
// grid is searched widely at any size.
#include "opal/cart/partition.hpp"

#include "opal/cart/slicing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace hwsplit::opal::cart {
namespace {

// The breadth at which a region is known to have no better slicing.
constexpr int every_slicing = 1000;
constexpr int widest_pass = 64;
constexpr std::size_t parts_in_every_order = 5;

struct outcome {
    traffic cost;
    int breadth = every_slicing;
};

class search {
public:
    // What a part has above `cap` counts twice.
    search(long work, double cap) : work_left_(work), cap_(cap) {}

    void run(const region& cells, const part_range& parts, partition& result) {
        outcome found = solve(cells, parts, 0);
        for (int breadth = 1; work_left_ > 0 && found.breadth < widest_pass;
             breadth += 1 + breadth / 3)
            found = solve(cells, parts, breadth);
        write(cells, parts, result);
    }

private:
    struct solution {
        outcome found{{HUGE_VAL, HUGE_VAL}, -1};
        slicing way;
    };

    // Two regions with one key could only get a poor slicing, never a wrong one.
    solution& solution_for(const region& cells, const part_range& parts) {
        return known_[{cells.form_digest(), parts.digest()}];
    }

    template <class Visit>
    void for_each_slice(const region& cells, const part_range& parts, const slicing& way,
                        std::vector<cut>* cuts, const Visit& visit) {
        if (way.slices == 1)
            return visit(cells, parts);
        const double planes = way.whole_planes ? cells.extents()[way.order.axes[0]] : 0;
        const auto [first, rest] = parts.divided_at(way.parts_of_first_half(parts, planes));
        const auto halves = cells.cut(way.order, first.cells());
        work_left_ -= 2 + static_cast<long>(cells.box_count());
        if (cuts != nullptr)
            cuts->push_back({way.order, first.cells(), first.count()});
        const int half = way.slices / 2;
        for_each_slice(halves.first, first, {way.order, half, way.whole_planes}, cuts, visit);
        for_each_slice(halves.second, rest, {way.order, way.slices - half, way.whole_planes}, cuts,
                       visit);
    }

    outcome try_slicing(const region& cells, const part_range& parts, const slicing& way,
                        int breadth, solution& best) {
        outcome all;
        for_each_slice(cells, parts, way, nullptr, [&](const region& slice, const part_range& own) {
            const outcome found = solve(slice, own, breadth);
            all.cost.add(found.cost);
            all.breadth = std::min(all.breadth, found.breadth);
        });
        if (less_traffic(all.cost, best.found.cost)) {
            best.found.cost = all.cost;
            best.way = way;
        }
        return all;
    }

    outcome solve(const region& cells, const part_range& parts, int breadth) {
        if (parts.count() == 1) {
            const double surface = cells.surface();
            return {{surface + std::max(0.0, surface - cap_), surface}};
        }
        solution& best = solution_for(cells, parts);
        if (work_left_ <= 0)
            breadth = 0;
        if (best.found.breadth >= breadth)
            return best.found;

        std::vector<slicing> ways = slicings_of(cells, parts, breadth > 0);
        work_left_ -= static_cast<long>(ways.size());
        if (breadth == 0)
            try_slicing(cells, parts, ways.front(), 0, best);
        best.found.breadth =
            breadth > 0 && compare(cells, parts, ways, breadth, best) ? every_slicing : breadth;
        return best.found;
    }

    // Tries several slicings with one pass each, and then searches the best of them more widely.
    // True if nothing is left to try.
    bool compare(const region& cells, const part_range& parts, const std::vector<slicing>& ways,
                 int breadth, solution& best) {
        const double outside = cells.surface();
        const double wanted = 2 * breadth * std::sqrt(parts.count());
        const long work_kept = work_left_ / 2;
        bool complete = true;
        std::vector<std::pair<double, const slicing*>> tried;
        for (const slicing& way : ways) {
            // A cut counts from both sides, and its estimate is seldom much too high.
            if (outside + 2 * 0.97 * way.estimate > best.found.cost.total)
                continue;
            if (&way != ways.data() &&
                (static_cast<double>(&way - ways.data()) >= wanted || work_left_ <= work_kept)) {
                complete = false;
                break;
            }
            if (const outcome found = try_slicing(cells, parts, way, 0, best);
                found.breadth < every_slicing)
                tried.emplace_back(found.cost.total, &way);
        }
        std::ranges::sort(tried);
        for (const auto& [total, way] : tried) {
            if (breadth <= 0 || work_left_ <= 0)
                return false;
            complete &= try_slicing(cells, parts, *way, breadth, best).breadth == every_slicing;
            breadth = breadth / 2;
        }
        return complete;
    }

    void write(const region& cells, const part_range& parts, partition& result) {
        if (parts.count() == 1) {
            const double surface = cells.surface();
            return result.between.add({surface, surface});
        }
        solve(cells, parts, 0);
        const slicing way = solution_for(cells, parts).way;
        for_each_slice(
            cells, parts, way, &result.cuts,
            [&](const region& slice, const part_range& own) { write(slice, own, result); });
    }

    using key = std::pair<std::uint64_t, std::uint64_t>;
    struct key_hash {
        std::size_t operator()(const key& both) const { return both.first + both.second; }
    };

    std::unordered_map<key, solution, key_hash> known_;
    long work_left_;
    double cap_;
};

partition divide_in_order(const region& cells, std::span<const int> sizes, std::vector<int> order,
                          long work, double cap = HUGE_VAL) {
    std::vector<int> totals{0};
    for (const int part : order)
        totals.push_back(totals.back() + sizes[static_cast<std::size_t>(part)]);
    partition result{{}, std::move(order), {}};
    // A box costs more to cut in many dimensions.
    search(work * 4 / std::max(4, cells.shape().ndims), cap).run(cells, part_range(totals), result);
    return result;
}

} // namespace

// Parts of one size fit together best, so they are taken by size. A few are taken in every order.
partition divide(const region& cells, std::span<const int> sizes, long work) {
    const auto larger = [&](int first, int second) {
        return sizes[static_cast<std::size_t>(first)] > sizes[static_cast<std::size_t>(second)];
    };
    std::vector<int> order(sizes.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, larger);
    partition best = divide_in_order(cells, sizes, order, work);
    while (sizes.size() <= parts_in_every_order &&
           std::next_permutation(order.begin(), order.end(), larger))
        if (partition other = divide_in_order(cells, sizes, order, work / 100);
            less_traffic(other.between, best.between))
            best = std::move(other);
    return best;
}

void lighten_worst_part(const region& cells, std::span<const int> sizes, long work,
                        partition& parts) {
    const traffic& before = parts.between;
    partition other = divide_in_order(cells, sizes, parts.part_of_piece, work, 0.88 * before.most);
    const traffic& after = other.between;
    if (less_traffic(after, before) ||
        (after.most < before.most &&
         20 * (after.total / before.total - 1) <= 1 - after.most / before.most))
        parts = std::move(other);
}

std::pair<cut_tree, cut_tree> halves_of(cut_tree cuts) {
    const auto first_pieces = static_cast<std::size_t>(cuts.front().pieces);
    return {cuts.subspan(1, first_pieces - 1), cuts.subspan(first_pieces)};
}

region piece_of(region cells, cut_tree cuts, int piece) {
    while (!cuts.empty()) {
        const cut& top = cuts.front();
        auto [first, rest] = cells.cut(top.order, top.cells);
        const bool in_first = piece < top.pieces;
        cells = std::move(in_first ? first : rest);
        piece -= in_first ? 0 : top.pieces;
        cuts = in_first ? halves_of(cuts).first : halves_of(cuts).second;
    }
    return cells;
}

void for_each_piece(const region& cells, cut_tree cuts,
                    const std::function<void(const region&)>& visit) {
    if (cuts.empty())
        return visit(cells);
    const auto [first, rest] = cells.cut(cuts.front().order, cuts.front().cells);
    for_each_piece(first, halves_of(cuts).first, visit);
    for_each_piece(rest, halves_of(cuts).second, visit);
}

} // namespace hwsplit::opal::cart
