#include "opal/grouping/share.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace hwsplit::opal {

std::vector<int> shares_of(std::span<const resource_use> ranks) {
    std::unordered_map<int, int> on_instance;
    std::map<cgroup_id, int> under_quota;
    for (const resource_use& rank : ranks) {
        for (const int id : rank.instances)
            ++on_instance[id];
        for (const cpu_quota& quota : rank.quotas)
            ++under_quota[quota.cgroup];
    }

    std::vector<int> shares;
    shares.reserve(ranks.size());
    for (const resource_use& rank : ranks) {
        double share = 0;
        for (const int id : rank.instances)
            share += 1.0 / on_instance[id];
        for (const cpu_quota& quota : rank.quotas)
            share = std::min(share, quota.cpus / under_quota[quota.cgroup]);
        // Six sixths add up to just under 1.
        constexpr double rounding_error = 1e-7;
        shares.push_back(std::max(1, static_cast<int>(share + rounding_error)));
    }
    return shares;
}

} // namespace hwsplit::opal
