#include "opal/diagnosis/analysis.hpp"

#include "opal/device/locality.hpp"
#include "opal/diagnosis/findings.hpp"
#include "opal/diagnosis/remedy.hpp"
#include "opal/placement/likeness.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/text.hpp"

#include <algorithm>
#include <charconv>

namespace hwsplit::opal {
namespace {

std::string setting(const rank_context& context, const char* name) {
    const auto found = context.variables.find(name);
    return found != context.variables.end() ? folded(found->second) : "";
}

// The first number of a list is for the outermost parallel region.
int openmp_threads(const rank_context& context) {
    const std::string text = setting(context, "OMP_NUM_THREADS");
    int threads = 1;
    std::from_chars(text.data(), text.data() + text.size(), threads);
    return std::clamp(threads, 1, thread_limit);
}

// OMP_PROC_BIND=false turns pinning off, whatever OMP_PLACES says.
bool openmp_pins(const rank_context& context) {
    const std::string policy = setting(context, "OMP_PROC_BIND");
    return policy.empty() ? !setting(context, "OMP_PLACES").empty() : policy != "false";
}

} // namespace

std::size_t split_summary::groups() const {
    std::size_t total = 0;
    for (const auto& [size, count] : sizes)
        total += count;
    return total;
}

analysis::analysis(const placement& placed)
    : job_(placed), ranks_on_(placed.nodes.size()), hardware_class_(hardware_classes(placed)) {
    for (const rank_context& context : job_.contexts.values())
        occupancies_.emplace_back(job_.threads.value_or(openmp_threads(context)),
                                  openmp_pins(context));
    for (int rank = 0; rank < static_cast<int>(job_.ranks.size()); ++rank)
        ranks_on_[static_cast<std::size_t>(job_.rank(rank).node)].push_back(rank);
    fold_nodes();
    judge();
    note_odd_nodes();
    std::stable_partition(findings_.begin(), findings_.end(),
                          [](const finding& each) { return each.warning; });
}

cpu_set analysis::job_cpus_of(entry node) const {
    cpu_set cpus;
    for (const int rank : ranks_on(node))
        if (const entry allowed = job_.rank(rank).allowed; allowed != unknown)
            cpus |= job_.cpu_sets[allowed];
    return cpus;
}

void analysis::fold_nodes() {
    using seat_key = std::pair<entry, occupancy>;
    const auto key_of = [&](int rank) {
        return seat_key{job_.rank(rank).binding, occupancy_of(rank)};
    };
    std::map<std::tuple<int, std::string, std::vector<seat_key>>, std::size_t> known;
    std::vector<std::vector<entry>> members;
    for (entry node = 0; node < static_cast<entry>(job_.nodes.size()); ++node) {
        std::vector<int>& ranks = ranks_on_[static_cast<std::size_t>(node)];
        if (ranks.empty())
            continue;
        std::stable_sort(ranks.begin(), ranks.end(),
                         [&](int left, int right) { return key_of(left) < key_of(right); });
        std::vector<seat_key> keys(ranks.size());
        std::transform(ranks.begin(), ranks.end(), keys.begin(), key_of);
        const auto [kind, added] =
            known.try_emplace({hardware_class_[static_cast<std::size_t>(node)],
                               job_cpus_of(node).list(), std::move(keys)},
                              members.size());
        if (added)
            members.emplace_back();
        members[kind->second].push_back(node);
    }
    std::stable_sort(members.begin(), members.end(), [](const auto& left, const auto& right) {
        return left.size() > right.size();
    });

    kinds_.reserve(members.size());
    for (std::vector<entry>& nodes : members) {
        const entry first = nodes.front();
        node_kind& kind = kinds_.emplace_back(node_kind{std::move(nodes), std::nullopt});
        if (job_.hardware_of(first) == nullptr)
            continue;
        std::vector<occupant> occupants;
        for (const int rank : ranks_on(first)) {
            const auto [binding, use] = key_of(rank);
            occupants.push_back(
                {binding != unknown ? job_.cpu_sets[binding] : cpu_set(), use.first, use.second});
        }
        kind.state.emplace(*job_.hardware_of(first), job_cpus_of(first), std::move(occupants));
    }
}

std::vector<int> analysis::ranks_at(entry node, const seats& chosen) const {
    std::vector<int> ranks(chosen.size());
    std::transform(chosen.begin(), chosen.end(), ranks.begin(),
                   [&](std::size_t seat) { return ranks_on(node)[seat]; });
    std::sort(ranks.begin(), ranks.end());
    return ranks;
}

void analysis::judge() {
    // Like findings merge, under the remedy of the most common kind of node.
    const auto record = [&](const node_kind& kind, const seats& concerned, finding found) {
        auto merged = std::find_if(findings_.begin(), findings_.end(), [&](const finding& each) {
            return each.message == found.message;
        });
        if (merged == findings_.end())
            merged = findings_.insert(merged, std::move(found));
        for (const entry node : kind.nodes)
            for (const std::size_t seat : concerned)
                merged->ranks.push_back(ranks_on(node)[seat]);
    };
    std::string unreadable_message;
    for (const node_kind& kind : kinds_) {
        const std::vector<int>& ranks = ranks_on(kind.nodes.front());
        seats lost;
        for (std::size_t seat = 0; seat < ranks.size(); ++seat)
            if (!kind.state || kind.state->occupants[seat].cpus.empty())
                lost.push_back(seat);
        if (!lost.empty()) {
            const std::string& problem = job_.contexts[job_.rank(ranks[lost[0]]).context].problem;
            if (unreadable_message.empty())
                unreadable_message = "Their placement is unknown, and so is not judged: " +
                                     (problem.empty() ? "it does not fit their node's topology"
                                                      : abridged(printable(problem), 300)) +
                                     ".";
            record(kind, lost,
                   {"unreadable",
                    true,
                    {},
                    unreadable_message,
                    "Make /sys and /proc visible to them, and check their HWLOC_ variables"});
        }
        if (kind.state)
            for (const node_finding& found : examine(*kind.state))
                record(kind, found.concerned,
                       {found.code,
                        found.warning,
                        {},
                        found.message,
                        remedy_for(*kind.state, job_.started_by)});
    }
    for (finding& each : findings_)
        std::sort(each.ranks.begin(), each.ranks.end());
}

void analysis::note_odd_nodes() {
    const auto class_of = [&](const node_kind& kind) {
        return hardware_class_[static_cast<std::size_t>(kind.nodes.front())];
    };
    for (const bool by_hardware : {true, false}) {
        std::vector<int> ranks;
        std::vector<std::string_view> names;
        for (const node_kind& kind : std::span(kinds_).subspan(1))
            if ((class_of(kind) != class_of(kinds_.front())) == by_hardware)
                for (const entry node : kind.nodes) {
                    names.emplace_back(job_.node(node).name);
                    ranks.insert(ranks.end(), ranks_on(node).begin(), ranks_on(node).end());
                }
        if (ranks.empty())
            continue;
        std::sort(ranks.begin(), ranks.end());
        findings_.push_back(
            {"odd-node", false, std::move(ranks),
             std::string("The ") + (by_hardware ? "hardware" : "placement") + " of " +
                 abridged(fold_hosts(names), 60) +
                 " differs from the majority's. Ranks that wait for each other run at the pace of "
                 "the slowest node.",
             by_hardware ? "If that is not meant, leave the node out of the job and tell the staff"
                         : "If that is not meant, give every node the same ranks and bindings"});
    }
}

std::size_t analysis::warnings() const {
    return static_cast<std::size_t>(std::count_if(
        findings_.begin(), findings_.end(), [](const finding& each) { return each.warning; }));
}

// No group reaches across nodes, so the real split's rules can run on one node at a time.
std::vector<seats> analysis::groups_on(const node_kind& kind, resource type) const {
    std::map<int, seats> members;
    seats left_out;
    std::size_t seat = 0;
    for (const int rank : ranks_on(kind.nodes.front())) {
        const entry binding = job_.rank(rank).binding;
        const instance* holder = nullptr;
        if (kind.state && binding != unknown && !is_network(type))
            holder = kind.state->machine.layout.enclosing(type, job_.cpu_sets[binding]);
        (type == resource::machine ? members[0]
         : holder != nullptr       ? members[holder->id]
                                   : left_out)
            .push_back(seat++);
    }
    std::vector<seats> groups;
    groups.reserve(members.size() + 1);
    for (auto& [group, list] : members)
        groups.push_back(std::move(list));
    groups.push_back(std::move(left_out));
    return groups;
}

std::vector<split_summary> analysis::splits() const {
    std::vector<split_summary> summaries;
    for (const resource type : node_resources) {
        const auto has_type = [&](const hardware& each) {
            return !each.layout.instances(type).empty();
        };
        if (type != resource::machine &&
            std::none_of(job_.machines.begin(), job_.machines.end(), has_type))
            continue;
        split_summary& summary = summaries.emplace_back(split_summary{type, {}, {}});
        for (const node_kind& kind : kinds_) {
            const std::vector<seats> groups = groups_on(kind, type);
            for (const seats& group : std::span(groups).first(groups.size() - 1))
                summary.sizes[group.size()] += kind.nodes.size();
            for (const entry node : kind.nodes)
                for (const std::size_t seat : groups.back())
                    summary.left_out.push_back(ranks_on(node)[seat]);
        }
        std::sort(summary.left_out.begin(), summary.left_out.end());
    }
    return summaries;
}

std::vector<std::vector<int>> analysis::groups_by(resource type) const {
    std::vector<std::vector<int>> all;
    for (const node_kind& kind : kinds_) {
        std::vector<seats> groups = groups_on(kind, type);
        groups.pop_back();
        for (const entry node : kind.nodes)
            for (const seats& group : groups)
                all.push_back(ranks_at(node, group));
    }
    std::sort(all.begin(), all.end());
    return all;
}

std::vector<std::string> analysis::nearest_gpus(int rank) const {
    const hardware* machine = job_.hardware_of(job_.rank(rank).node);
    const entry binding = job_.rank(rank).binding;
    std::map<int, std::vector<std::string>> by_distance;
    if (machine != nullptr && binding != unknown)
        for (const peripheral& each : machine->devices)
            if (each.is_gpu)
                by_distance[distance_between(machine->layout, job_.cpu_sets[binding], each.local)]
                    .push_back(each.address);
    return by_distance.empty() ? std::vector<std::string>() : by_distance.begin()->second;
}

} // namespace hwsplit::opal
