#include "opal/grouping/network_census.hpp"

#include "opal/text/text.hpp"

#include <bit>

namespace hwsplit::opal {

network_census::network_census(const location& where) noexcept {
    for (const resource type : network_resources) {
        // Not knowing counts as one more instance.
        const std::uint64_t id = where.instance_of(type).value_or(0);
        level& own = levels_[index_of(type) - node_resource_count];
        own.ones = id;
        own.zeros = ~id;
        const std::uint64_t bit = combined(0, id) % (64 * own.seen.size());
        own.seen[bit / 64] = std::uint64_t{1} << bit % 64;
    }
}

std::optional<resource> network_census::widest_parting() const noexcept {
    std::optional<resource> widest;
    int fewest = 0;
    for (const resource type : network_from_the_top) {
        const level& all = levels_[index_of(type) - node_resource_count];
        int count = 0;
        for (const std::uint64_t word : all.seen)
            count += std::popcount(word);
        if ((all.ones & all.zeros) != 0 && (!widest || count < fewest)) {
            widest = type;
            fewest = count;
        }
    }
    return widest;
}

} // namespace hwsplit::opal
