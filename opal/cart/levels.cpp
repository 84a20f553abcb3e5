#include "opal/cart/levels.hpp"

#include <unordered_map>

namespace hwsplit::opal::cart {

std::vector<std::vector<int>> group_by(const level& instances, std::span<const int> members) {
    std::vector<std::vector<int>> groups;
    std::unordered_map<std::uint64_t, std::size_t> group_of;
    for (const int member : members) {
        const auto [known, is_new] =
            group_of.try_emplace(instances[static_cast<std::size_t>(member)], groups.size());
        if (is_new)
            groups.emplace_back();
        groups[known->second].push_back(member);
    }
    return groups;
}

} // namespace hwsplit::opal::cart
