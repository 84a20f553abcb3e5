#include "opal/cart/mapping.hpp"

#include "opal/cart/free_dims.hpp"
#include "opal/cart/switches.hpp"

#include <algorithm>
#include <numeric>

namespace hwsplit::opal::cart {
namespace {

constexpr long work_among_nodes = 600000;
constexpr long work_for_trial_dims = 20000;
constexpr long work_within_a_node = 20000;
// With more nodes, its work would not reach far beyond the first pass.
constexpr std::size_t nodes_for_second_search = 4096;

// The grid that promises the least traffic. Without a mesh, grids are compared as parts of a cube.
point most_promising(grid_request request, std::span<const point> grids,
                     std::span<const int> node_sizes) {
    request.has_mesh = true;
    point best;
    traffic least;
    for (const point& dims : grids) {
        const grid shape = request.with_dims(dims);
        const traffic found{divide(region(shape), node_sizes, work_for_trial_dims).between.total};
        if (&dims == grids.data() || less_traffic(found, least)) {
            best = dims;
            least = found;
        }
    }
    return best;
}

node_mapping map_with(const grid& shape, std::span<const int> node_sizes) {
    node_mapping mapping{shape, divide(region(shape), node_sizes, work_among_nodes)};
    if (node_sizes.size() <= nodes_for_second_search)
        lighten_worst_part(region(shape), node_sizes, work_among_nodes / 2, mapping.nodes);
    return mapping;
}

node_mapping map_with_free_dims(const grid_request& request, std::span<const int> node_sizes) {
    const std::vector<point> grids =
        compact_dims(request, std::accumulate(node_sizes.begin(), node_sizes.end(), 0),
                     std::clamp<std::size_t>(50000 / node_sizes.size(), 2, 24));
    node_mapping compact = map_with(request.with_dims(grids.front()), node_sizes);
    const point promising = most_promising(request, grids, node_sizes);
    if (promising == grids.front())
        return compact;
    node_mapping other = map_with(request.with_dims(promising), node_sizes);
    return less_traffic({other.nodes.between.total}, {compact.nodes.between.total}) ? other
                                                                                    : compact;
}

// Racks may hold switches or switches racks, so the level with the fewest instances is the top.
// Levels that tell no nodes apart are dropped.
std::vector<level> from_the_top(std::vector<level> network) {
    std::vector<std::pair<std::size_t, level>> counted;
    for (level& instances : network) {
        level sorted = instances;
        std::ranges::sort(sorted);
        sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
        if (sorted.size() > 1)
            counted.emplace_back(sorted.size(), std::move(instances));
    }
    std::ranges::stable_sort(
        counted, [](const auto& first, const auto& second) { return first.first < second.first; });
    network.clear();
    for (auto& each : counted)
        network.push_back(std::move(each.second));
    return network;
}

void place(const region& cells, std::span<const int> ranks, std::span<const level> levels,
           std::vector<int>& positions) {
    if (levels.empty() || ranks.size() == 1) {
        auto rank = ranks.begin();
        for (const int position : cells.positions())
            positions[static_cast<std::size_t>(*rank++)] = position;
        return;
    }
    const auto groups = group_by(levels.front(), ranks);
    std::vector<int> sizes(groups.size());
    std::ranges::transform(groups, sizes.begin(), [](const std::vector<int>& group) {
        return static_cast<int>(group.size());
    });
    const partition parts = divide(cells, sizes, work_within_a_node);
    auto group = parts.part_of_piece.begin();
    for_each_piece(cells, parts.cuts, [&](const region& piece) {
        place(piece, groups[static_cast<std::size_t>(*group++)], levels.subspan(1), positions);
    });
}

} // namespace

bool node_mapping::improves_on(const traffic& given) const {
    return follows_network ? !less_traffic(given, nodes.between)
                           : less_traffic(nodes.between, given);
}

node_mapping map_nodes(const grid_request& request, std::span<const int> node_sizes,
                       std::vector<level> network) {
    node_mapping mapping = request.has_free_dims()
                               ? map_with_free_dims(request, node_sizes)
                               : map_with(request.with_dims(request.dims), node_sizes);
    network = from_the_top(std::move(network));
    mapping.follows_network = !network.empty();
    if (mapping.follows_network)
        follow_network(mapping.shape, node_sizes, network, mapping.nodes);
    return mapping;
}

std::vector<int> place_ranks(const region& cells, std::span<const level> levels) {
    std::vector<int> ranks(static_cast<std::size_t>(cells.cells()));
    std::ranges::iota(ranks, 0);
    std::vector<int> positions(ranks.size());
    place(cells, ranks, levels, positions);
    return positions;
}

} // namespace hwsplit::opal::cart
