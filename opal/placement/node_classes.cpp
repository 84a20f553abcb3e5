#include "opal/placement/node_classes.hpp"

#include "opal/placement/snapshot.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace hwsplit::opal {
namespace {

// GPUs keep their order, since that gives them their indexes.
std::string shape_of(hardware machine) {
    for (peripheral& each : machine.devices)
        each.address = each.is_gpu ? "" : each.model + " " + each.local.list();
    std::ranges::stable_sort(machine.devices, {}, &peripheral::address);
    return describe(machine);
}

using node_by_memory = std::pair<double, std::size_t>;

// Measuring from the median keeps one odd node from cutting the usual ones in two.
void number_by_memory(std::span<const node_by_memory> sorted, std::vector<int>& classes,
                      int& next) {
    if (sorted.empty())
        return;
    const double median = sorted[sorted.size() / 2].first;
    const auto below = [&](const node_by_memory& node) { return node.first < median * 0.98; };
    const auto within = [&](const node_by_memory& node) { return node.first * 0.98 <= median; };
    const auto first = std::partition_point(sorted.begin(), sorted.end(), below);
    const auto end = std::partition_point(first, sorted.end(), within);
    std::for_each(first, end, [&](const node_by_memory& node) { classes[node.second] = next; });
    ++next;
    number_by_memory({sorted.begin(), first}, classes, next);
    number_by_memory({end, sorted.end()}, classes, next);
}

std::vector<int> hardware_classes(const placement& job) {
    std::map<std::string, std::vector<node_by_memory>> by_shape;
    std::vector<std::vector<node_by_memory>*> list_of{&by_shape[""]};
    for (const hardware& machine : job.machines)
        list_of.push_back(&by_shape[shape_of(machine)]);
    for (std::size_t node = 0; node < job.nodes.size(); ++node)
        list_of[static_cast<std::size_t>(job.nodes[node].hardware - unknown)]->emplace_back(
            static_cast<double>(job.nodes[node].memory), node);

    std::vector<int> classes(job.nodes.size());
    int next = 0;
    for (auto& [shape, nodes] : by_shape) {
        std::ranges::sort(nodes);
        number_by_memory(nodes, classes, next);
    }
    return classes;
}

} // namespace

bool node_class::has_whole_node() const {
    const topology& layout = index->machine.layout;
    return 4 * job_cpus->cores.size() > 3 * layout.instances(core_type(layout)).size();
}

folded_job::folded_job(const placement& job)
    : job_(job), profiles_(job), ranks_on_(job.nodes.size()), profile_of_(job.ranks.size()),
      class_of_(job.nodes.size()) {
    for (int rank = 0; rank < job.rank_count(); ++rank)
        ranks_on_[static_cast<std::size_t>(job.rank(rank).node)].push_back(rank);
    const std::vector<int> hardware_class = hardware_classes(job);

    std::map<std::tuple<int, std::string, std::vector<int>>, std::size_t> known;
    for (entry node = 0; node < static_cast<entry>(job.nodes.size()); ++node) {
        if (ranks_on(node).empty())
            continue;
        ++node_count_;
        node_class own = describe_node(node, hardware_class[static_cast<std::size_t>(node)]);
        std::vector<int> signatures(own.ranks.size());
        for (std::size_t local = 0; local < own.ranks.size(); ++local) {
            profile_of_[static_cast<std::size_t>(ranks_on(node)[local])] = own.ranks[local];
            signatures[local] = own.ranks[local]->signature;
        }
        const auto [found, added] = known.try_emplace(
            {own.hardware_class, own.index != nullptr ? own.job_cpus->cpus.list() : "",
             std::move(signatures)},
            classes_.size());
        if (added)
            classes_.push_back(std::move(own));
        classes_[found->second].nodes.push_back(node);
    }
    std::ranges::stable_sort(classes_, std::greater(),
                             [](const node_class& each) { return each.nodes.size(); });
    for (std::size_t position = 0; position < classes_.size(); ++position)
        for (const entry node : classes_[position].nodes)
            class_of_[static_cast<std::size_t>(node)] = position;
}

node_class folded_job::describe_node(entry node, int hardware_class) {
    node_class own{{}, hardware_class, profiles_.index_of(node), nullptr, {}};
    cpu_set job_cpus;
    entry last_added = unknown;
    int cgroups = 0;
    for (const int rank : ranks_on(node)) {
        own.ranks.push_back(&profiles_.of(rank));
        const placed_rank& placed = job_.rank(rank);
        const entry cpus = placed.allowed != unknown ? placed.allowed : placed.binding;
        if (cpus != unknown && std::exchange(last_added, cpus) != cpus) {
            job_cpus |= job_.cpu_sets[cpus];
            ++cgroups;
        }
    }
    if (own.index == nullptr)
        return own;
    own.job_cpus = &own.index->footprints.of(job_cpus);
    if (gpus_may_be_renumbered(own, cgroups > 1))
        for (std::size_t local = 0; local < own.ranks.size(); ++local)
            own.ranks[local] = &profiles_.of(ranks_on(node)[local], true);
    return own;
}

// A cgroup can hold a job that shares its node, or each of its ranks, to some of the GPUs,
// which then count from 0. Without a record of the cgroup, such indexes may mean any GPUs.
bool folded_job::gpus_may_be_renumbered(const node_class& node, bool several_cgroups) const {
    std::set<std::size_t> used;
    std::set<std::vector<std::size_t>> choices;
    for (const rank_profile* rank : node.ranks) {
        if (!rank->gpus.chosen || rank->gpus.gpus.empty())
            continue;
        if (rank->context->gpus.openable)
            return false;
        const std::vector<std::size_t>& devices = *choices.insert(rank->gpus.devices()).first;
        used.insert_range(devices);
    }
    const std::vector<std::size_t>& all = node.index->gpus;
    const bool from_0 = !used.empty() && used.size() < all.size() &&
                        std::equal(used.begin(), used.end(), all.begin());
    const bool by_task = several_cgroups || job_.started_by == &slurm_launcher();
    return from_0 && (!node.has_whole_node() || (by_task && choices.size() == 1));
}

} // namespace hwsplit::opal
