#include "opal/cart/free_dims.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace hwsplit::opal::cart {
namespace {

constexpr double surface_allowance = 1.25;
constexpr double rounding = 1e-12;

// The surface of a rank's share is in proportion to the sum of dims[axis] / mesh[axis].
class factorizer {
public:
    factorizer(const grid_request& request, int cells, std::size_t wanted)
        : request_(request), wanted_(wanted) {
        double given_surface = 0;
        for (int axis = 0; axis < request.ndims; ++axis)
            if (request.dims[axis] == 0) {
                free_.push_back(axis);
            } else {
                cells /= request.dims[axis];
                given_surface += request.dims[axis] / request.mesh[axis];
            }
        for (int divisor = 1; divisor <= cells / divisor; ++divisor)
            if (cells % divisor == 0)
                divisors_.insert(divisors_.end(), {divisor, cells / divisor});
        std::ranges::sort(divisors_);
        divisors_.erase(std::unique(divisors_.begin(), divisors_.end()), divisors_.end());
        limit_ = (given_surface + least_surface(0, cells)) * surface_allowance;
        extend(request.dims, 0, cells, given_surface);
    }

    std::vector<point> dims() const {
        std::vector<point> all(found_.size());
        std::ranges::transform(found_, all.begin(), [](const auto& each) { return each.second; });
        return all;
    }

private:
    // Of the free axes from the `index`th on, if their entries multiply to `cells`.
    double least_surface(std::size_t index, int cells) {
        if (index == free_.size())
            return cells == 1 ? 0 : HUGE_VAL;
        const auto [known, is_new] = least_.try_emplace({index, cells}, HUGE_VAL);
        for (auto entry = divisors_.begin(); is_new && entry != divisors_.end(); ++entry)
            if (cells % *entry == 0)
                known->second =
                    std::min(known->second, *entry / request_.mesh[free_[index]] +
                                                least_surface(index + 1, cells / *entry));
        return known->second;
    }

    // Free axes that differ in nothing take falling entries, as their other orders are no better.
    bool repeats_an_order(const point& dims, std::size_t index) const {
        const int axis = free_[index];
        return std::any_of(free_.data(), &free_[index], [&](int earlier) {
            return request_.mesh[earlier] == request_.mesh[axis] &&
                   request_.periodic[earlier] == request_.periodic[axis] &&
                   dims[earlier] < dims[axis];
        });
    }

    void extend(point dims, std::size_t index, int cells, double surface) {
        if (index == free_.size())
            return keep(dims, surface);
        const int axis = free_[index];
        std::vector<std::pair<double, int>> choices;
        for (const int entry : divisors_)
            if (cells % entry == 0)
                choices.emplace_back(
                    entry / request_.mesh[axis] + least_surface(index + 1, cells / entry), entry);
        std::ranges::sort(choices, [](const auto& first, const auto& second) {
            return std::pair(first.first, second.second) < std::pair(second.first, first.second);
        });
        for (const auto& [rest, entry] : choices) {
            dims[axis] = entry;
            if (surface + rest <= limit_ && steps_left_ > 0 && !repeats_an_order(dims, index))
                extend(dims, index + 1, cells / entry, surface + entry / request_.mesh[axis]);
        }
        steps_left_ -= found_.empty() ? 0 : 1;
    }

    void keep(const point& dims, double surface) {
        const auto place = std::ranges::find_if(found_, [&](const auto& other) {
            const bool tied = std::abs(other.first - surface) <= surface * rounding;
            return tied ? dims.values > other.second.values : surface < other.first;
        });
        found_.emplace(place, surface, dims);
        if (found_.size() > wanted_)
            found_.pop_back();
        if (found_.size() == wanted_)
            limit_ = found_.back().first * (1 + rounding);
    }

    const grid_request& request_;
    std::size_t wanted_;
    std::vector<int> free_;
    std::vector<int> divisors_;
    std::map<std::pair<std::size_t, int>, double> least_;
    std::vector<std::pair<double, point>> found_;
    double limit_ = 0;
    // A mesh with one very short side makes millions of grids tie.
    int steps_left_ = 20000;
};

} // namespace

std::vector<point> compact_dims(const grid_request& request, int cells, std::size_t wanted) {
    return factorizer(request, cells, wanted).dims();
}

} // namespace hwsplit::opal::cart
