// The distance from the best possible, which hwsplit_cart_create(3) states.
#include "test/opal/cart/grids.hpp"
#include "test/support/suite.hpp"

#include <algorithm>
#include <bit>

using namespace test;

namespace {

// Tries every set of cells for every node, leaving out only what cannot beat the best so far.
class every_division {
public:
    explicit every_division(const cart::grid& shape)
        : sets_of_size_(static_cast<std::size_t>(shape.cells()) + 1) {
        std::vector<int> surface(1U << shape.cells());
        for (unsigned set = 1; set < surface.size(); ++set) {
            const int added = std::countr_zero(set);
            surface[set] = surface[set & (set - 1)];
            shape.for_each_face(added, [&](int neighbour, int) {
                surface[set] += (set >> neighbour & 1) != 0 ? -1 : 1;
            });
            sets_of_size_[static_cast<std::size_t>(std::popcount(set))].push_back(
                std::uint64_t{static_cast<unsigned>(surface[set])} << 32 | set);
        }
        for (auto& sets : sets_of_size_)
            std::sort(sets.data(), sets.data() + sets.size());
    }

    // `limit`, if no division has less.
    int least_total(std::span<const int> sizes, int limit, unsigned taken = 0) const {
        if (sizes.empty())
            return 0;
        int rest = 0;
        for (const int size : sizes.subspan(1))
            rest += static_cast<int>(sets_of(size).front() >> 32);
        // Once the nodes that remain are alike, the next may as well have the first free cell.
        const bool alike = std::count(sizes.begin(), sizes.end(), sizes[0]) == std::ssize(sizes);
        const unsigned needed = alike ? ~taken & (taken + 1) : 0;
        for (const std::uint64_t entry : sets_of(sizes[0])) {
            const auto surface = static_cast<int>(entry >> 32);
            const auto set = static_cast<unsigned>(entry);
            if (surface + rest >= limit)
                break;
            if ((set & taken) == 0 && (set & needed) == needed)
                limit = surface + least_total(sizes.subspan(1), limit - surface, taken | set);
        }
        return limit;
    }

private:
    const std::vector<std::uint64_t>& sets_of(int size) const {
        return sets_of_size_[static_cast<std::size_t>(size)];
    }

    // A set's surface above its bits, so that the least surface comes first.
    std::vector<std::vector<std::uint64_t>> sets_of_size_;
};

// Each count of equal nodes up to 6, with the rest on a last node, and three uneven sets.
std::vector<numbers> sizes_for(int cells) {
    std::vector<numbers> all{
        {cells / 3, cells - cells / 3},
        {cells / 2, cells / 3, cells - cells / 2 - cells / 3},
        {cells / 5, cells / 4, cells / 3, cells - cells / 5 - cells / 4 - cells / 3}};
    for (int size = (cells + 5) / 6; size <= (cells + 1) / 2; ++size) {
        all.emplace_back(static_cast<std::size_t>(cells / size), size);
        if (cells % size != 0)
            all.back().push_back(cells % size);
    }
    return all;
}

} // namespace

TEST(small_grids_have_the_least_possible_traffic) {
    const std::vector<numbers> grids{
        {3, 2}, {4, 2}, {3, 3}, {5, 2},    {4, 3},    {6, 2},    {7, 2},    {5, 3},
        {4, 4}, {8, 2}, {6, 3}, {2, 2, 2}, {3, 2, 2}, {4, 2, 2}, {3, 3, 2}, {2, 2, 2, 2}};
    int cases = 0;
    for (const numbers& dims : grids)
        for (const bool periodic : {false, true}) {
            const cart::grid_request request = request_for(dims, periodic);
            const every_division search(request.with_dims(request.dims));
            for (const numbers& sizes : sizes_for(request.cells_for(100))) {
                const cart::node_mapping mapping = map_nodes(request, sizes);
                const double ours = count_traffic(mapping.shape, owners_of(mapping)).total;
                const double least = search.least_total(numbers(sizes.rbegin(), sizes.rend()),
                                                        static_cast<int>(ours) + 1);
                EXPECT_EQ(ours, least);
                ++cases;
            }
        }
    EXPECT_EQ(cases, 258);
}
