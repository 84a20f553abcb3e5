// Consecutive parts of a list, as the running totals of their cells.
#pragma once

#include "opal/cart/scramble.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace hwsplit::opal::cart {

class part_range {
public:
    explicit part_range(std::span<const int> totals) : totals_(totals) {}

    int count() const { return static_cast<int>(totals_.size()) - 1; }
    int cells_of_first(int parts) const {
        return totals_[static_cast<std::size_t>(parts)] - totals_.front();
    }
    int cells() const { return cells_of_first(count()); }
    int size_of(int part) const { return cells_of_first(part + 1) - cells_of_first(part); }
    // Exact if the list is in order of size. Otherwise a mistake costs only a poorer guess.
    bool are_equal() const {
        return size_of(0) == size_of(count() - 1) && cells() == 1LL * size_of(0) * count();
    }

    std::pair<part_range, part_range> divided_at(int parts) const {
        const auto at = static_cast<std::size_t>(parts);
        return {part_range(totals_.first(at + 1)), part_range(totals_.subspan(at))};
    }

    // How many parts come nearest to holding `wanted` cells.
    int nearest(double wanted) const {
        const double total = totals_.front() + wanted;
        const auto above = std::lower_bound(totals_.begin() + 1, totals_.end() - 1, total);
        const bool below_is_nearer = total - above[-1] <= *above - total;
        return static_cast<int>(above - totals_.begin()) - (below_is_nearer ? 1 : 0);
    }

    // Tells the ranges of one list apart, but for those of equal parts, which are interchangeable.
    std::uint64_t digest() const {
        return are_equal() ? scramble(-size_of(0), -count())
                           : scramble(totals_.front(), -totals_.back());
    }

private:
    std::span<const int> totals_;
};

} // namespace hwsplit::opal::cart
