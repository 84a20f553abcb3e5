#include "opal/diagnosis/crowding.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>
#include <unordered_map>

namespace hwsplit::opal {
namespace {

constexpr auto nobody = static_cast<std::size_t>(-1);

// Gives each thread a unit of its own, by augmenting paths. Where a search fails, the sets that it
// reached hold all the units that they can use, and those are not enough.
class matching {
public:
    matching(const thread_sets& sets, positions footprint::* unit) {
        for (const thread_set& each : sets) {
            const positions& units = each.where->*unit;
            sets_.push_back({&units});
            owner_.resize(std::max(owner_.size(), units.empty() ? 0 : units.back() + 1), nobody);
        }
        for (std::size_t set = 0; set < sets.size(); ++set)
            for (int left = sets[set].count; left > 0 && !is_short(set); --left)
                add_thread(set);
    }

    bool is_short(std::size_t set) const { return sets_[set].is_short; }
    const positions& first_failure() const { return first_failure_; }

private:
    struct state {
        const positions* units;
        // A unit never becomes free again, so those before this need no second look.
        std::size_t taken = 0;
        bool is_short = false;
        std::size_t seen_in = 0;
        // The set that reached this one, and the unit that it wants of it.
        std::pair<std::size_t, std::size_t> via = {};
    };

    void add_thread(std::size_t start) {
        reached_.assign(1, start);
        sets_[start].seen_in = ++search_;
        for (std::size_t next = 0; next < reached_.size(); ++next) {
            const std::size_t asker = reached_[next];
            state& own = sets_[asker];
            for (; own.taken < own.units->size(); ++own.taken)
                if (const std::size_t unit = (*own.units)[own.taken]; owner_[unit] == nobody)
                    return shift(start, asker, unit);
            for (const std::size_t unit : *own.units)
                if (state& holder = sets_[owner_[unit]];
                    !holder.is_short && holder.seen_in != search_) {
                    holder.seen_in = search_;
                    holder.via = {asker, unit};
                    reached_.push_back(owner_[unit]);
                }
        }
        for (const std::size_t each : reached_)
            sets_[each].is_short = true;
        if (first_failure_.empty())
            first_failure_ = reached_;
    }

    // `asker` takes a free unit, and hands the one that was wanted of it back along the path.
    void shift(std::size_t start, std::size_t asker, std::size_t unit) {
        owner_[unit] = asker;
        while (asker != start) {
            const auto [earlier, wanted] = sets_[asker].via;
            owner_[wanted] = asker = earlier;
        }
    }

    std::vector<state> sets_;
    positions owner_;
    positions reached_;
    positions first_failure_;
    std::size_t search_ = 0;
};

std::string example_of(const node_state& node, const node_threads& threads, const cpu_set& cpus) {
    local_ranks ranks;
    std::size_t count = 0;
    for (std::size_t local = 0; local < threads.size(); ++local) {
        const std::size_t before = count;
        for (const thread_set& each : threads[local])
            count += cpus.contains(each.where->cpus) ? static_cast<std::size_t>(each.count) : 0;
        if (count > before)
            ranks.push_back(local);
    }
    const footprint& where = node.index.footprints.of(cpus);
    return std::format(
        "{} {} {} on {}{}", node.subject(ranks), ranks.size() == 1 ? "has" : "have",
        counted(count, "thread"), counted(where.cores.size(), "core"),
        where.pus.size() > where.cores.size() ? std::format(" ({} CPUs)", where.pus.size()) : "");
}

node_threads only_of(node_threads threads, const local_ranks& kept) {
    for (std::size_t local = 0; local < threads.size(); ++local)
        if (!std::ranges::binary_search(kept, local))
            threads[local].clear();
    return threads;
}

local_ranks without(const local_ranks& all, const local_ranks& some) {
    local_ranks rest;
    std::ranges::set_difference(all, some, std::back_inserter(rest));
    return rest;
}

// Whether its threads would be crowded even if the binding were its own and large enough.
bool is_badly_pinned(const node_state& node, std::size_t local, positions footprint::* unit) {
    const rank_profile& rank = node.rank(local);
    cpu_set cpus;
    for (const thread_set& each : rank.threads)
        cpus |= each.where->cpus;
    return rank.names_cpus ||
           (node.index.footprints.of(cpus).*unit).size() <
               std::min((rank.binding->*unit).size(), static_cast<std::size_t>(rank.thread_count));
}

bool bindings_overlap(const node_state& node, const local_ranks& ranks) {
    std::size_t cores = 0;
    cpu_set cpus;
    for (const std::size_t local : ranks) {
        cores += node.rank(local).binding->cores.size();
        cpus |= node.rank(local).binding->cpus;
    }
    return cores > node.index.footprints.of(cpus).cores.size();
}

std::string pinning_advice(const rank_profile& rank) {
    if (rank.pinned_by.empty())
        return "Have the program pin its threads to different cores, or not at all.";
    return std::format("Replace {} with OMP_PLACES=cores OMP_PROC_BIND=spread.",
                       abridged(printable(rank.pinned_by), 80));
}

} // namespace

node_threads threads_of(const node_state& node, thread_sets rank_profile::* choice) {
    node_threads threads;
    threads.reserve(node.alike.ranks.size());
    for (const rank_profile* rank : node.alike.ranks)
        threads.push_back((rank->*choice).empty() ? rank->threads : rank->*choice);
    return threads;
}

crowding find_crowding(const node_state& node, const node_threads& threads,
                       positions footprint::* unit) {
    // Threads with one footprint, as all of an unbound job have, are matched as one set.
    thread_sets sets;
    std::unordered_map<const footprint*, std::size_t> set_of(threads.size());
    for (const thread_sets& own : threads)
        for (const thread_set& each : own) {
            const auto [known, added] = set_of.try_emplace(each.where, sets.size());
            if (added)
                sets.push_back({each.where, 0});
            int& count = sets[known->second].count;
            count = std::min(count + each.count, cpu_limit + 1);
        }
    const matching matched(sets, unit);
    crowding result;
    if (matched.first_failure().empty())
        return result;
    for (std::size_t local = 0; local < threads.size(); ++local)
        if (std::ranges::any_of(threads[local], [&](const thread_set& each) {
                return matched.is_short(set_of[each.where]);
            }))
            result.ranks.push_back(local);
    cpu_set cpus;
    for (const std::size_t set : matched.first_failure())
        cpus |= sets[set].where->cpus;
    result.example = example_of(node, threads, cpus);
    return result;
}

void report_crowding(const node_state& node, node_threads threads, positions footprint::* unit,
                     finding_code code, bool warning, const std::string& effect,
                     node_findings& found) {
    const crowding all = find_crowding(node, threads, unit);
    if (all.ranks.empty())
        return;
    bool any_pinned = false;
    node_threads floating(threads.size());
    for (const std::size_t local : all.ranks) {
        const rank_profile& rank = node.rank(local);
        floating[local] = {{rank.binding, rank.thread_count}};
        any_pinned = any_pinned || threads[local].front().where != rank.binding;
    }
    const crowding by_binding = any_pinned ? find_crowding(node, floating, unit) : all;
    if (const local_ranks& ranks = by_binding.ranks; !ranks.empty())
        found.push_back({{code, "binding", warning},
                         ranks,
                         by_binding.example + effect,
                         replan::cpus,
                         any_pinned && is_badly_pinned(node, ranks.front(), unit)
                             ? pinning_advice(node.rank(ranks.front()))
                             : ""});

    const local_ranks pinned = without(all.ranks, by_binding.ranks);
    if (pinned.empty())
        return;
    const rank_profile& first = node.rank(pinned.front());
    const std::string example =
        find_crowding(node, only_of(std::move(threads), pinned), unit).example;
    const bool overlap = bindings_overlap(node, all.ranks);
    found.push_back(
        {{code, "pinning", warning},
         pinned,
         std::format(
             "{}{} They are pinned there by {}{}.", example.empty() ? all.example : example, effect,
             first.pinned_by.empty() ? "the program" : abridged(printable(first.pinned_by), 80),
             overlap ? ", alike in ranks whose bindings overlap" : ""),
         overlap ? replan::cpus : replan::no,
         !overlap || is_badly_pinned(node, pinned.front(), unit) ? pinning_advice(first) : ""});
}

void note_gcc_crowding(const node_state& node, positions footprint::* unit, finding_code code,
                       node_findings& found) {
    local_ranks pinned;
    for (const std::size_t local : node.known)
        if (!node.rank(local).gcc_threads.empty())
            pinned.push_back(local);
    for (const node_finding& earlier : found)
        if (earlier.identity.code == finding_code::oversubscribed || earlier.identity.code == code)
            pinned = without(pinned, earlier.concerned);
    if (pinned.empty())
        return;
    const crowding under_gcc =
        find_crowding(node, only_of(threads_of(node, &rank_profile::gcc_threads), pinned), unit);
    if (!under_gcc.ranks.empty())
        found.push_back({{code, "gcc", false},
                         under_gcc.ranks,
                         under_gcc.example + " if the program has GCC's OpenMP, which packs "
                                             "threads where LLVM's and Intel's spread them.",
                         replan::no,
                         pinning_advice(node.rank(under_gcc.ranks.front()))});
}

} // namespace hwsplit::opal
