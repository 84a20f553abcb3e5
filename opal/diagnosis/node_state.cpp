#include "opal/diagnosis/node_state.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

constexpr auto nobody = static_cast<std::size_t>(-1);

// Gives each thread an instance of its own, by augmenting paths. Where a search fails, the ranks
// that it reached hold all that they can use, and it is not enough.
class matching {
public:
    matching(std::vector<seats> options, std::size_t instance_count)
        : options_(std::move(options)), owner_(instance_count, nobody), short_(options_.size()),
          via_(options_.size()), seen_in_(options_.size()) {}

    bool is_short(std::size_t rank) const { return short_[rank]; }

    void add_thread(std::size_t rank) {
        seats reached{rank};
        seen_in_[rank] = ++search_;
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const std::size_t asker = reached[next];
            for (const std::size_t wanted : options_[asker]) {
                const std::size_t holder = owner_[wanted];
                if (holder == nobody) {
                    shift(rank, asker, wanted);
                    return;
                }
                if (!short_[holder] && seen_in_[holder] != search_) {
                    seen_in_[holder] = search_;
                    via_[holder] = {asker, wanted};
                    reached.push_back(holder);
                }
            }
        }
        for (const std::size_t each : reached)
            short_[each] = true;
    }

private:
    // `asker` takes a free instance, and hands the one that was wanted of it back along the path.
    void shift(std::size_t start, std::size_t asker, std::size_t taken) {
        owner_[taken] = asker;
        while (asker != start) {
            const auto [earlier, wanted] = via_[asker];
            owner_[wanted] = asker = earlier;
        }
    }

    std::vector<seats> options_;
    seats owner_;
    std::vector<bool> short_;
    std::vector<std::pair<std::size_t, std::size_t>> via_;
    seats seen_in_;
    std::size_t search_ = 0;
};

} // namespace

node_state::node_state(const hardware& node_hardware, cpu_set allowed, std::vector<occupant> ranks)
    : machine(node_hardware), job_cpus(std::move(allowed)), occupants(std::move(ranks)) {
    job_cpus &= machine.layout.cpus();
    cores = touched(core_type(), job_cpus);
    for (occupant& each : occupants) {
        each.cpus &= job_cpus;
        used |= each.cpus;
    }
}

resource node_state::core_type() const {
    return machine.layout.instances(resource::core).empty() ? resource::pu : resource::core;
}

std::vector<const instance*> node_state::touched(resource type, const cpu_set& cpus) const {
    std::vector<const instance*> found;
    for (int cpu = cpus.first(); cpu >= 0; cpu = cpus.next(cpu))
        if (const instance* holder = machine.layout.holding(type, cpu);
            holder != nullptr && (found.empty() || found.back() != holder))
            found.push_back(holder);
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

int node_state::free_cores_in(const cpu_set& cpus) const {
    return static_cast<int>(std::count_if(cores.begin(), cores.end(), [&](const instance* core) {
        return core->cpus.intersects(cpus) && !core->cpus.intersects(used);
    }));
}

seats crowded(const node_state& node, resource type, const seats& among) {
    // Neighbours with one binding, as all of an unbound job are, ask as one.
    const auto all = node.machine.layout.instances(type);
    std::vector<seats> options;
    seats asker_of;
    for (std::size_t turn = 0; turn < among.size(); ++turn) {
        const cpu_set& cpus = node.occupants[among[turn]].cpus;
        if (turn == 0 || cpus != node.occupants[among[turn - 1]].cpus) {
            seats& usable = options.emplace_back();
            for (const instance* each : node.touched(type, cpus))
                usable.push_back(static_cast<std::size_t>(each - all.data()));
        }
        asker_of.push_back(options.size() - 1);
    }

    matching threads(std::move(options), all.size());
    for (std::size_t turn = 0; turn < among.size(); ++turn)
        for (int left = node.occupants[among[turn]].threads;
             left > 0 && !threads.is_short(asker_of[turn]); --left)
            threads.add_thread(asker_of[turn]);

    seats result;
    for (std::size_t turn = 0; turn < among.size(); ++turn)
        if (threads.is_short(asker_of[turn]))
            result.push_back(among[turn]);
    return result;
}

} // namespace hwsplit::opal
