#include "opal/device/balance.hpp"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <set>
#include <span>
#include <utility>

namespace hwsplit::opal {
namespace {

using cost = std::int64_t;
constexpr cost impossible = std::numeric_limits<cost>::max() / 4;

// An edge from one device to another moves one rank between them. One more vertex, the pool, pays
// for load: a path enters it from a device that keeps a rank more, and leaves it to a device that
// keeps one fewer. The assignment is the best possible while no cycle has a negative cost.
class flow {
public:
    flow(const distance_table& distances, int farthest)
        : distances_(distances), farthest_(farthest), pool_(distances.front().size()),
          load_weight_(farthest * static_cast<cost>(distances.size()) + 1),
          device_of_(distances.size(), pool_), loads_(pool_), moves_(pool_ * pool_ * changes()),
          cheapest_move_(pool_ * pool_, impossible) {}

    // Adds a rank along the cheapest path, which keeps the assignment the best possible.
    void place(std::size_t rank) {
        find_paths_to(pool_);
        follow(rank, best_start(rank), pool_);
    }

    // Takes the earliest device that costs nothing more, moving only ranks that are not settled.
    void settle(std::size_t rank) {
        const std::size_t vacated = device_of_[rank];
        count_moves(rank, -1);
        first_movable_ = rank + 1;
        find_paths_to(vacated);
        follow(rank, best_start(rank), vacated);
    }

    const std::vector<std::size_t>& devices() const { return device_of_; }

private:
    // A move changes a distance by one of this many amounts.
    std::size_t changes() const { return 2 * static_cast<std::size_t>(farthest_) + 1; }

    bool sees(std::size_t rank, std::size_t device) const {
        return distances_[rank][device] != unseen;
    }

    cost move_cost(std::size_t rank, std::size_t to) const {
        return distances_[rank][to] - distances_[rank][device_of_[rank]];
    }

    cost edge(std::size_t from, std::size_t to) const {
        if (from == to)
            return impossible;
        if (to == pool_)
            return load_weight_ * (2 * loads_[from] + 1);
        if (from == pool_)
            return loads_[to] > 0 ? -load_weight_ * (2 * loads_[to] - 1) : impossible;
        return cheapest_move_[to * pool_ + from];
    }

    // Bellman-Ford with a queue, backwards from the target.
    void find_paths_to(std::size_t target) {
        remaining_.assign(pool_ + 1, impossible);
        next_.assign(pool_ + 1, target);
        std::vector<char> queued(pool_ + 1);
        remaining_[target] = 0;
        for (std::deque<std::size_t> queue{target}; !queue.empty(); queue.pop_front()) {
            const std::size_t to = queue.front();
            queued[to] = 0;
            for (std::size_t from = 0; from <= pool_; ++from) {
                const cost step = edge(from, to);
                if (step == impossible || step + remaining_[to] >= remaining_[from])
                    continue;
                remaining_[from] = step + remaining_[to];
                next_[from] = to;
                if (std::exchange(queued[from], 1) == 0)
                    queue.push_back(from);
            }
        }
    }

    // The earliest device with the least cost for the rank and the path from there.
    std::size_t best_start(std::size_t rank) const {
        std::size_t best = pool_;
        cost least = impossible;
        for (std::size_t device = 0; device < pool_; ++device)
            if (sees(rank, device) && distances_[rank][device] + remaining_[device] < least) {
                least = distances_[rank][device] + remaining_[device];
                best = device;
            }
        return best;
    }

    void follow(std::size_t rank, std::size_t start, std::size_t target) {
        // Every mover is chosen first, since each move changes the edges.
        std::vector<std::pair<std::size_t, std::size_t>> steps{{rank, start}};
        for (std::size_t from = start; from != target; from = next_[from])
            if (from != pool_ && next_[from] != pool_)
                steps.emplace_back(cheapest_mover(from, next_[from]), next_[from]);
        for (const auto& [mover, to] : steps)
            move(mover, to);
    }

    std::size_t cheapest_mover(std::size_t from, std::size_t to) const {
        std::size_t rank = first_movable_;
        while (device_of_[rank] != from || !sees(rank, to) || move_cost(rank, to) != edge(from, to))
            ++rank;
        return rank;
    }

    void move(std::size_t rank, std::size_t to) {
        if (device_of_[rank] != pool_) {
            --loads_[device_of_[rank]];
            count_moves(rank, -1);
        }
        device_of_[rank] = to;
        ++loads_[to];
        count_moves(rank, +1);
    }

    // Enters or withdraws the moves that a rank could make from its device.
    void count_moves(std::size_t rank, int change) {
        if (rank < first_movable_)
            return;
        for (std::size_t to = 0; to < pool_; ++to) {
            if (!sees(rank, to))
                continue;
            const std::size_t pair = to * pool_ + device_of_[rank];
            const auto counts = std::span(moves_).subspan(pair * changes(), changes());
            counts[static_cast<std::size_t>(move_cost(rank, to) + farthest_)] += change;
            const auto least =
                std::ranges::find_if(counts, [](int count) { return count > 0; }) - counts.begin();
            cheapest_move_[pair] = least <= cost{2} * farthest_ ? least - farthest_ : impossible;
        }
    }

    const distance_table& distances_;
    int farthest_;
    std::size_t pool_;
    // One step of squared load outweighs any total distance.
    cost load_weight_;
    std::size_t first_movable_ = 0;
    std::vector<std::size_t> device_of_;
    std::vector<cost> loads_;
    // For each pair of devices, how many ranks could move at each change of distance.
    std::vector<int> moves_;
    std::vector<cost> cheapest_move_;
    // The paths found last: their cost from each vertex, and their next vertex.
    std::vector<cost> remaining_;
    std::vector<std::size_t> next_;
};

// Numbers the distinct distances from 0, and gives the last number.
int renumber(distance_table& distances) {
    std::set<int> distinct{unseen};
    for (const auto& row : distances)
        distinct.insert_range(row);
    const std::vector<int> sorted(std::next(distinct.begin()), distinct.end());
    for (auto& row : distances)
        for (int& distance : row)
            if (distance != unseen)
                distance =
                    static_cast<int>(std::ranges::lower_bound(sorted, distance) - sorted.begin());
    return static_cast<int>(sorted.size()) - 1;
}

} // namespace

std::vector<std::size_t> balance(distance_table distances) {
    if (distances.empty())
        return {};
    flow network(distances, renumber(distances));
    for (std::size_t rank = 0; rank < distances.size(); ++rank)
        network.place(rank);
    for (std::size_t rank = 0; rank < distances.size(); ++rank)
        network.settle(rank);
    return network.devices();
}

} // namespace hwsplit::opal
