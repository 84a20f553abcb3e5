// The grid is divided from the top down: among the switches, and each share among its nodes. That
// is best for the switches, but may cost the nodes more than their own division. Then that stays,
// and each cut from the top is repeated on its pieces, which go whole to the side they lie on.
#include "opal/cart/switches.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace hwsplit::opal::cart {
namespace {

constexpr long work_for_a_part = 1000;
constexpr long work_for_a_level = 200000;

class top_down_division {
public:
    top_down_division(const grid& shape, std::span<const int> node_sizes,
                      std::span<const level> network)
        : node_sizes_(node_sizes), grid_cells_(shape.cells()) {
        std::vector<int> all(node_sizes.size());
        std::ranges::iota(all, 0);
        add(region(shape), all, network);
    }

    partition nodes;

private:
    using groups = std::vector<std::vector<int>>;

    int size_of(int node) const { return node_sizes_[static_cast<std::size_t>(node)]; }

    partition divide_share(const region& share, std::span<const int> sizes) const {
        const long for_share =
            static_cast<long>(1.0 * work_for_a_level * share.cells() / grid_cells_);
        return divide(share, sizes, std::min(for_share, work_for_a_part * std::ssize(sizes)));
    }

    void add(const region& share, const std::vector<int>& members, std::span<const level> network) {
        std::vector<int> sizes;
        if (!network.empty()) {
            const groups parts = group_by(network.front(), members);
            for (const std::vector<int>& group : parts)
                sizes.push_back(
                    std::accumulate(group.begin(), group.end(), 0,
                                    [&](int sum, int node) { return sum + size_of(node); }));
            const partition shares = divide_share(share, sizes);
            return add_groups(share, shares.cuts, shares.part_of_piece, parts, network.subspan(1));
        }
        for (const int node : members)
            sizes.push_back(size_of(node));
        const partition own = divide_share(share, sizes);
        nodes.between.add(own.between);
        nodes.cuts.append_range(own.cuts);
        for (const int part : own.part_of_piece)
            nodes.part_of_piece.push_back(members[static_cast<std::size_t>(part)]);
    }

    // The cuts count groups, and are written down counting nodes.
    void add_groups(const region& share, cut_tree cuts, std::span<const int> order,
                    const groups& parts, std::span<const level> below) {
        if (cuts.empty())
            return add(share, parts[static_cast<std::size_t>(order[0])], below);
        const cut& top = cuts.front();
        const std::size_t place = nodes.cuts.size();
        const std::size_t nodes_before = nodes.part_of_piece.size();
        nodes.cuts.push_back(top);
        const auto [first, rest] = share.cut(top.order, top.cells);
        const auto first_groups = static_cast<std::size_t>(top.pieces);
        add_groups(first, halves_of(cuts).first, order.first(first_groups), parts, below);
        nodes.cuts[place].pieces = static_cast<int>(nodes.part_of_piece.size() - nodes_before);
        add_groups(rest, halves_of(cuts).second, order.subspan(first_groups), parts, below);
    }

    std::span<const int> node_sizes_;
    int grid_cells_;
};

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

// Gives each of `nodes` one of `pieces` that has its size, on its side of each of the cuts.
void hand_out(std::span<piece> pieces, std::span<const int> nodes, cut_tree cuts,
              std::span<const int> node_sizes, std::vector<int>& node_of_piece) {
    if (cuts.empty()) {
        node_of_piece[static_cast<std::size_t>(pieces[0].index)] = nodes[0];
        return;
    }
    const sweep& order = cuts.front().order;
    std::ranges::sort(pieces, [&](const piece& first, const piece& second) {
        for (const int axis : order.axes.values)
            if (first.centre[axis] != second.centre[axis])
                return (first.centre[axis] < second.centre[axis]) != order.reverses(axis);
        return first.index < second.index;
    });
    const auto count = static_cast<std::size_t>(cuts.front().pieces);
    std::map<int, int> wanted_of_size;
    for (const int node : nodes.first(count))
        ++wanted_of_size[node_sizes[static_cast<std::size_t>(node)]];
    std::size_t taken = 0;
    for (piece& each : pieces)
        if (wanted_of_size[each.cells]-- > 0)
            std::swap(each, pieces[taken++]);
    const auto [first, rest] = halves_of(cuts);
    hand_out(pieces.first(count), nodes.first(count), first, node_sizes, node_of_piece);
    hand_out(pieces.subspan(count), nodes.subspan(count), rest, node_sizes, node_of_piece);
}

} // namespace

void follow_network(const grid& shape, std::span<const int> node_sizes,
                    std::span<const level> network, partition& nodes) {
    partition ideal = top_down_division(shape, node_sizes, network).nodes;
    if (!less_traffic(nodes.between, ideal.between)) {
        nodes = std::move(ideal);
        return;
    }
    std::vector<piece> pieces;
    per_axis<float> centre;
    for (int axis = 0; axis < shape.ndims; ++axis)
        centre[axis] = static_cast<float>(shape.dims[axis]) / 2;
    list_pieces(region(shape), nodes.cuts, centre, pieces);
    hand_out(pieces, ideal.part_of_piece, ideal.cuts, node_sizes, nodes.part_of_piece);
}

} // namespace hwsplit::opal::cart
