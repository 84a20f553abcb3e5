#include "opal/placement/groups.hpp"

#include <algorithm>
#include <set>

namespace hwsplit::opal {
namespace {

std::string_view path_of(const placement& job, int rank, resource type) {
    const entry where = job.rank(rank).network;
    return where != unknown ? std::string_view(job.networks[where].path(type)) : "";
}

split_summary split_in_network(const folded_job& folded, resource type) {
    split_summary summary{type, {}, {}};
    for (const std::vector<int>& group : groups_by(folded, type))
        ++summary.sizes[group.size()];
    for (int rank = 0; rank < folded.job().rank_count(); ++rank)
        if (path_of(folded.job(), rank, type).empty())
            summary.left_out.push_back(rank);
    return summary;
}

split_summary split_in_nodes(const folded_job& folded, resource type) {
    split_summary summary{type, {}, {}};
    std::vector<int> ids;
    for (const node_class& each : folded.classes()) {
        ids.clear();
        for (const rank_profile* rank : each.ranks)
            if (const int id = rank->instances[index_of(type)]; id >= 0)
                ids.push_back(id);
        std::ranges::sort(ids);
        for (auto first = ids.begin(), end = first; first != ids.end(); first = end) {
            end = std::find_if(first, ids.end(), [&](int id) { return id != *first; });
            summary.sizes[static_cast<std::size_t>(end - first)] += each.nodes.size();
        }
    }
    for (int rank = 0; rank < folded.job().rank_count(); ++rank)
        if (folded.profile_of(rank).instances[index_of(type)] < 0)
            summary.left_out.push_back(rank);
    return summary;
}

// Fewer instances are larger ones. Among equals, hwloc has the caches above the core.
std::vector<resource> node_resources_by_size(const placement& job) {
    std::vector<std::tuple<std::size_t, bool, resource>> sizes;
    for (const resource type : node_resources) {
        std::size_t most = type == resource::machine ? 1 : 0;
        for (const hardware& machine : job.machines)
            most = std::max(most, machine.layout.instances(type).size());
        if (most > 0)
            sizes.emplace_back(most, type == resource::core || type == resource::pu, type);
    }
    std::ranges::sort(sizes);
    std::vector<resource> types(sizes.size());
    std::ranges::transform(sizes, types.begin(), [](const auto& each) { return get<2>(each); });
    return types;
}

} // namespace

std::size_t split_summary::groups() const {
    std::size_t total = 0;
    for (const auto& [size, count] : sizes)
        total += count;
    return total;
}

std::vector<split_summary> splits_of(const folded_job& folded) {
    std::vector<split_summary> summaries;
    for (const network_spread& level : spread_over_network(folded.job()))
        summaries.push_back(split_in_network(folded, level.type));
    for (const resource type : node_resources_by_size(folded.job()))
        summaries.push_back(split_in_nodes(folded, type));
    return summaries;
}

std::vector<std::vector<int>> groups_by(const folded_job& folded, resource type) {
    const placement& job = folded.job();
    std::vector<std::vector<int>> groups;
    std::map<std::tuple<entry, int, std::string_view>, std::size_t> known;
    for (int rank = 0; rank < job.rank_count(); ++rank) {
        const std::string_view path = is_network(type) ? path_of(job, rank, type) : "";
        const int id = is_network(type) ? -1 : folded.profile_of(rank).instances[index_of(type)];
        if (path.empty() && id < 0)
            continue;
        const auto [group, added] =
            known.try_emplace({id >= 0 ? job.rank(rank).node : unknown, id, path}, groups.size());
        if (added)
            groups.emplace_back();
        groups[group->second].push_back(rank);
    }
    return groups;
}

std::vector<network_spread> spread_over_network(const placement& job) {
    std::set<std::pair<entry, entry>> located;
    for (const placed_rank& rank : job.ranks)
        if (rank.network != unknown)
            located.emplace(rank.node, rank.network);
    std::vector<network_spread> levels;
    for (const resource type : network_from_the_top) {
        network_spread level{type, {}, 0};
        entry last_counted = unknown;
        for (const auto& [node, where] : located) {
            const std::string& path = job.networks[where].path(type);
            if (path.empty())
                continue;
            if (auto& nodes = level.nodes_in[path]; nodes.empty() || nodes.back() != node)
                nodes.push_back(node);
            level.nodes += node != last_counted ? 1 : 0;
            last_counted = node;
        }
        if (level.nodes > 0)
            levels.push_back(std::move(level));
    }
    return levels;
}

} // namespace hwsplit::opal
