#include "opal/device/assignment.hpp"

#include "opal/device/balance.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

namespace hwsplit::opal {
namespace {

// Numbers a node's devices in address order. The repeats of a name are consecutive devices.
class numbering {
public:
    explicit numbering(std::span<const rank_devices> ranks) {
        for (const rank_devices& each : ranks) {
            for (const visible_device& option : each.visible) {
                entry& known = entries_[option.name];
                known.repeats = std::max(known.repeats, ++known.seen);
            }
            require_device_count(entries_.size());
            forget(each);
        }
        for (auto& [name, known] : entries_)
            known.first = std::exchange(count_, count_ + known.repeats);
        require_device_count(count_);
    }

    std::size_t count() const { return count_; }

    std::vector<std::size_t> numbers(const rank_devices& one) {
        std::vector<std::size_t> result;
        result.reserve(one.visible.size());
        for (const visible_device& option : one.visible) {
            entry& known = entries_[option.name];
            result.push_back(known.first + known.seen++);
        }
        forget(one);
        return result;
    }

private:
    struct entry {
        std::size_t first = 0;
        std::size_t repeats = 0;
        // In the list being read.
        std::size_t seen = 0;
    };

    void forget(const rank_devices& one) {
        for (const visible_device& option : one.visible)
            entries_[option.name].seen = 0;
    }

    std::map<device, entry> entries_;
    std::size_t count_ = 0;
};

} // namespace

void require_device_count(std::size_t count) {
    if (count > device_limit)
        throw std::invalid_argument("a node can have at most " + std::to_string(device_limit) +
                                    " devices to assign");
}

rank_devices measure_devices(std::span<const device> visible, const cpu_set& binding,
                             const device_map* localities) {
    rank_devices result{binding.empty() ? cpu_limit : binding.first(), {}};
    for (const device& each : visible)
        result.visible.push_back({each, localities != nullptr
                                            ? distance_between(localities->layout(), binding,
                                                               localities->local_cpus(each.address))
                                            : cpu_limit});
    return result;
}

std::vector<assigned_device> assign_devices(std::span<const rank_devices> ranks) {
    std::vector<std::pair<int, std::size_t>> by_lowest_cpu;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank)
        if (!ranks[rank].visible.empty())
            by_lowest_cpu.emplace_back(ranks[rank].lowest_cpu, rank);
    std::ranges::sort(by_lowest_cpu);

    numbering devices(ranks);
    std::vector<std::vector<std::size_t>> lists;
    distance_table distances;
    for (const auto& [cpu, rank] : by_lowest_cpu) {
        const auto& list = lists.emplace_back(devices.numbers(ranks[rank]));
        auto& row = distances.emplace_back(devices.count(), unseen);
        for (std::size_t position = 0; position < list.size(); ++position)
            row[list[position]] = ranks[rank].visible[position].distance;
    }

    const std::vector<std::size_t> chosen = balance(std::move(distances));
    std::vector<assigned_device> result(ranks.size());
    for (std::size_t turn = 0; turn < chosen.size(); ++turn) {
        const auto& list = lists[turn];
        const std::size_t rank = by_lowest_cpu[turn].second;
        const auto position = std::find(list.begin(), list.end(), chosen[turn]) - list.begin();
        result[rank] = {static_cast<int>(position), static_cast<int>(chosen[turn]),
                        ranks[rank].visible[static_cast<std::size_t>(position)].distance == 0};
    }
    return result;
}

} // namespace hwsplit::opal
