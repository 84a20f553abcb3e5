// The grid is divided among the switches as if they were nodes. Each cut of that division is then
// repeated on the nodes' pieces, which go whole to the side that they lie on.
#include "opal/cart/switches.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace hwsplit::opal::cart {
namespace {

constexpr long work_for_a_group = 500;
constexpr long most_work = 200000;

struct piece {
    int index;
    int cells;
    // On each axis, the centre of the last slice across that axis. The pieces of a slab thus have
    // the same value, however ragged they are.
    per_axis<float> centre;
};

void list_pieces(const region& cells, cut_tree cuts, per_axis<float> centre,
                 std::vector<piece>& pieces) {
    if (cuts.empty())
        return pieces.push_back({static_cast<int>(pieces.size()), cells.cells(), centre});
    const int axis = cuts.front().order.axes[0];
    const auto [first, rest] = cells.cut(cuts.front().order, cuts.front().cells);
    centre[axis] = static_cast<float>(first.centre()[axis]);
    list_pieces(first, halves_of(cuts).first, centre, pieces);
    centre[axis] = static_cast<float>(rest.centre()[axis]);
    list_pieces(rest, halves_of(cuts).second, centre, pieces);
}

class arrangement {
public:
    arrangement(std::span<const int> node_sizes, std::vector<int>& node_of_piece)
        : node_sizes_(node_sizes), node_of_piece_(node_of_piece) {}

    // The pieces have the sizes of the nodes, and lie roughly in `share`.
    void arrange(const region& share, std::vector<int> nodes, std::span<piece> pieces,
                 std::span<const level> network) {
        if (network.empty() || nodes.size() == 1)
            return pair_by_size(nodes, pieces);
        const auto groups = group_by(network.front(), nodes);
        std::vector<int> sizes;
        sizes.reserve(groups.size());
        for (const std::vector<int>& group : groups)
            sizes.push_back(std::accumulate(group.begin(), group.end(), 0, [&](int sum, int node) {
                return sum + size_of(node);
            }));
        const partition ideal = divide(
            share, sizes, std::min(most_work, work_for_a_group * static_cast<long>(sizes.size())));
        repeat(share, ideal.cuts, ideal.part_of_piece, groups, pieces, network.subspan(1));
    }

private:
    int size_of(int node) const { return node_sizes_[static_cast<std::size_t>(node)]; }

    void pair_by_size(std::vector<int>& nodes, std::span<piece> pieces) {
        std::stable_sort(nodes.begin(), nodes.end(),
                         [&](int first, int second) { return size_of(first) < size_of(second); });
        std::sort(pieces.begin(), pieces.end(), [](const piece& first, const piece& second) {
            return std::pair(first.cells, first.index) < std::pair(second.cells, second.index);
        });
        for (std::size_t each = 0; each < nodes.size(); ++each)
            node_of_piece_[static_cast<std::size_t>(pieces[each].index)] = nodes[each];
    }

    void repeat(const region& share, cut_tree cuts, std::span<const int> order,
                const std::vector<std::vector<int>>& groups, std::span<piece> pieces,
                std::span<const level> below) {
        if (cuts.empty())
            return arrange(share, groups[static_cast<std::size_t>(order[0])], pieces, below);
        const cut& top = cuts.front();
        std::sort(pieces.begin(), pieces.end(), [&](const piece& first, const piece& second) {
            for (int step = 0; step < share.shape().ndims; ++step)
                if (const int axis = top.order.axes[step];
                    first.centre[axis] != second.centre[axis])
                    return (first.centre[axis] < second.centre[axis]) != top.order.reverses(axis);
            return first.index < second.index;
        });
        const auto first_groups = static_cast<std::size_t>(top.pieces);
        std::map<int, int> wanted_of_size;
        for (const int group : order.first(first_groups))
            for (const int node : groups[static_cast<std::size_t>(group)])
                ++wanted_of_size[size_of(node)];
        std::size_t taken = 0;
        for (piece& each : pieces)
            if (wanted_of_size[each.cells]-- > 0)
                std::swap(each, pieces[taken++]);

        const auto [first, rest] = share.cut(top.order, top.cells);
        repeat(first, halves_of(cuts).first, order.first(first_groups), groups, pieces.first(taken),
               below);
        repeat(rest, halves_of(cuts).second, order.subspan(first_groups), groups,
               pieces.subspan(taken), below);
    }

    std::span<const int> node_sizes_;
    std::vector<int>& node_of_piece_;
};

} // namespace

void follow_network(const grid& shape, std::span<const int> node_sizes,
                    std::span<const level> network, partition& nodes) {
    std::vector<piece> pieces;
    per_axis<float> centre;
    for (int axis = 0; axis < shape.ndims; ++axis)
        centre[axis] = static_cast<float>(shape.dims[axis]) / 2;
    list_pieces(region(shape), nodes.cuts, centre, pieces);
    std::vector<int> all(node_sizes.size());
    std::iota(all.begin(), all.end(), 0);
    arrangement(node_sizes, nodes.part_of_piece)
        .arrange(region(shape), std::move(all), pieces, network);
}

} // namespace hwsplit::opal::cart
