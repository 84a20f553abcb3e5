#include "opal/cart/numbering.hpp"

#include "opal/cart/mapping.hpp"

#include <algorithm>
#include <numeric>

namespace hwsplit::opal::cart {

numbering number_grid(const grid_request& request, std::span<const int> tasks_per_node) {
    const int ranks = std::accumulate(tasks_per_node.begin(), tasks_per_node.end(), 0);
    std::vector<int> sizes;
    for (int left = request.cells_for(ranks); left > 0; left -= sizes.back())
        sizes.push_back(std::min(left, tasks_per_node[sizes.size()]));
    const node_mapping mapping = map_nodes(request, sizes);

    numbering result{mapping.shape, {}, {}, {}};
    std::vector<int>& nodes = result.node_of_rank;
    nodes.reserve(static_cast<std::size_t>(ranks));
    for (std::size_t node = 0; node < tasks_per_node.size(); ++node)
        nodes.insert(nodes.end(), static_cast<std::size_t>(tasks_per_node[node]),
                     static_cast<int>(node));
    std::vector<int> positions;
    int first = 0;
    for (const int size : sizes) {
        positions.resize(static_cast<std::size_t>(size));
        std::ranges::iota(positions, first);
        first += size;
        const double weight = region(mapping.shape, positions).surface();
        result.before.add({weight, weight});
    }

    result.after = result.before;
    if (mapping.improves_on(result.before)) {
        result.after = mapping.nodes.between;
        auto node = mapping.nodes.part_of_piece.begin();
        for_each_piece(region(mapping.shape), mapping.nodes.cuts, [&](const region& piece) {
            for (const int position : piece.positions())
                nodes[static_cast<std::size_t>(position)] = *node;
            ++node;
        });
    }
    return result;
}

} // namespace hwsplit::opal::cart
