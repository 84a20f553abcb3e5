#include "opal/render/node_map.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>
#include <numeric>

namespace hwsplit::opal {
namespace {

constexpr std::size_t ranks_in_a_cell = 4;

// The widest cache that several cores share, if some NUMA node has more than one.
std::optional<resource> shared_cache(const topology& layout) {
    for (const resource type : {resource::l3_cache, resource::l2_cache})
        if (const std::size_t count = layout.instances(type).size();
            count > std::max<std::size_t>(layout.instances(resource::numa_node).size(), 1) &&
            count < layout.instances(core_type(layout)).size())
            return type;
    return std::nullopt;
}

std::string hardware_line(const hardware& machine, std::uint64_t memory) {
    std::vector<std::pair<std::size_t, const char*>> counts;
    for (const auto& [type, noun] : {std::pair{resource::package, "package"},
                                     {resource::numa_node, "NUMA node"},
                                     {resource::l3_cache, "L3 cache"},
                                     {resource::core, "core"},
                                     {resource::pu, "CPU"}})
        if (const std::size_t count = machine.layout.instances(type).size())
            counts.emplace_back(count, noun);
    std::ranges::stable_sort(counts, {}, [](const auto& each) { return each.first; });
    std::vector<std::string> parts;
    parts.reserve(counts.size() + 3);
    for (const auto& [count, noun] : counts)
        parts.push_back(counted(count, noun));
    if (memory > 0)
        parts.push_back(std::format("{:.0f} GiB", static_cast<double>(memory) / (1 << 30)));
    const auto gpus =
        static_cast<std::size_t>(std::ranges::count_if(machine.devices, &peripheral::is_gpu));
    if (gpus > 0)
        parts.push_back(counted(gpus, "GPU"));
    if (machine.devices.size() > gpus)
        parts.push_back(counted(machine.devices.size() - gpus, "NIC"));
    return joined(parts, ", ");
}

class mapper {
public:
    mapper(const analysis& judged, const node_class& nodes, node_map& map)
        : nodes_(nodes), index_(*nodes.index), layout_(index_.machine.layout), map_(map),
          cores_(layout_.instances(core_type(layout_))), cells_(cores_.size()),
          row_of_(cores_.size()), load_(static_cast<std::size_t>(layout_.cpus().last()) + 1) {
        for (const int rank : judged.ranks_on(nodes.nodes.front())) {
            map_rank& own = map.ranks.emplace_back(map_rank{rank, {}, {}});
            for (const finding& each : judged.findings())
                if (each.is_warning() && std::ranges::binary_search(each.ranks, rank))
                    own.warnings.insert(each.identity.code);
        }
    }

    void fill() {
        add_bindings();
        add_threads();
        add_rows();
        add_devices();
        for (std::size_t local = 0; local < map_.ranks.size(); ++local)
            if (const footprint* binding = nodes_.ranks[local]->binding;
                binding != nullptr && !binding->cores.empty()) {
                map_row& row = map_.rows[row_of_[binding->cores.front()]];
                (row.cpus.contains(binding->cpus) ? row.ranks : map_.spanning_ranks)
                    .push_back(map_.ranks[local].rank);
            }
    }

private:
    // Once for each distinct binding, or unbound ranks would take quadratic time.
    void add_bindings() {
        std::map<const footprint*, std::vector<std::size_t>> sharing;
        for (std::size_t local = 0; local < map_.ranks.size(); ++local)
            if (const rank_profile& rank = *nodes_.ranks[local]; rank.binding != nullptr)
                sharing[&index_.footprints.of(cpu_set(rank.binding->cpus) |= rank.reach->cpus)]
                    .push_back(local);
        for (const auto& [where, ranks] : sharing)
            for (const std::size_t core : where->cores) {
                core_cell& cell = cells_[core];
                cell.rank_count += ranks.size();
                std::copy_n(ranks.begin(), std::min(ranks.size(), ranks_in_a_cell),
                            std::back_inserter(cell.ranks));
                std::ranges::sort(cell.ranks);
                cell.ranks.resize(std::min(cell.ranks.size(), ranks_in_a_cell));
            }
    }

    // The narrowest sets of threads go first, each to the least busy of its cores and CPUs.
    void add_threads() {
        std::map<std::pair<std::size_t, std::string>, std::pair<const footprint*, long>> sets;
        for (const rank_profile* rank : nodes_.ranks)
            for (const auto& [where, count] : rank->threads) {
                auto& set = sets[{where->pus.size(), where->cpus.list()}];
                set = {where, set.second + count};
            }
        std::vector<int> core_load(cores_.size());
        for (const auto& [key, set] : sets) {
            const auto& [where, count] = set;
            // By the CPU's load, then the core's with those of its CPUs that come before.
            std::vector<std::tuple<int, int, int, std::size_t>> order;
            for (const std::size_t core : where->cores) {
                const cpu_set& own = cores_[core].cpus;
                int before = 0;
                for (int cpu = own.first(); cpu >= 0; cpu = own.next(cpu))
                    if (where->cpus.contains(cpu))
                        order.emplace_back(load_of(cpu), core_load[core] + before++, cpu, core);
                cells_[core].pinned = cells_[core].pinned || where->cores.size() == 1;
            }
            std::ranges::sort(order);
            const long size = std::ssize(order);
            for (long turn = 0; turn < std::min(count, size); ++turn) {
                const auto& [cpu_load, others, cpu, core] = order[static_cast<std::size_t>(turn)];
                const int share = static_cast<int>(
                    std::min<long>(count / size + (turn < count % size ? 1 : 0), 9999));
                load_of(cpu) += share;
                core_load[core] += share;
            }
        }
    }

    int& load_of(int cpu) { return load_[static_cast<std::size_t>(cpu)]; }

    void finish_cell(std::size_t core) {
        core_cell& cell = cells_[core];
        const cpu_set& cpus = cores_[core].cpus;
        cell.in_job = std::ranges::binary_search(nodes_.job_cpus->cores, core);
        for (int cpu = cpus.first(); cpu >= 0; cpu = cpus.next(cpu))
            cell.threads.push_back(load_of(cpu));
        const auto is_warned = [&](std::size_t local) {
            const auto& codes = map_.ranks[local].warnings;
            return codes.contains(finding_code::oversubscribed) ||
                   codes.contains(finding_code::shared_core);
        };
        cell.crowded = std::reduce(cell.threads.begin(), cell.threads.end()) > 1 &&
                       std::ranges::any_of(cell.ranks, is_warned);
    }

    void add_rows() {
        const auto position = [&](std::optional<resource> type, std::size_t core) {
            const instance* holder =
                type ? layout_.holding(*type, cores_[core].cpus.first()) : nullptr;
            return holder != nullptr ? holder - layout_.instances(holder->type).data() : -1;
        };
        const auto cache = shared_cache(layout_);
        if (cache)
            map_.caches = cache == resource::l3_cache ? "L3 caches" : "L2 caches";
        std::map<std::pair<std::ptrdiff_t, std::ptrdiff_t>,
                 std::multimap<std::ptrdiff_t, std::size_t>>
            sorted;
        for (std::size_t core = 0; core < cores_.size(); ++core)
            sorted[{position(resource::package, core), position(resource::numa_node, core)}]
                .emplace(position(cache, core), core);

        for (const auto& [where, cores] : sorted) {
            const auto [package, numa] = where;
            map_row& row = map_.rows.emplace_back();
            row.package = package >= 0 ? std::format("package {}", package) : "no package";
            row.numa_node =
                numa >= 0
                    ? std::format("NUMA {}", index_.numa_number(static_cast<std::size_t>(numa)))
                    : "no NUMA";
            std::ptrdiff_t last_cache = cores.begin()->first;
            for (const auto& [own_cache, core] : cores) {
                finish_cell(core);
                row_of_[core] = map_.rows.size() - 1;
                row.cpus |= cores_[core].cpus;
                core_cell& cell = row.cores.emplace_back(std::move(cells_[core]));
                cell.starts_cache = own_cache != last_cache;
                last_cache = own_cache;
                row.free_cores += cell.in_job && cell.rank_count == 0 ? 1 : 0;
            }
        }
    }

    void add_devices() {
        const std::vector<peripheral>& devices = index_.machine.devices;
        std::map<std::size_t, std::size_t> shown_as;
        for (const bool gpus : {true, false})
            for (std::size_t device = 0; device < devices.size(); ++device) {
                const positions& near = index_.device_locality[device]->cores;
                if (devices[device].is_gpu != gpus || near.empty())
                    continue;
                const std::string& address = devices[device].address;
                shown_as[device] = map_.devices.size();
                map_.devices.push_back(
                    {std::ranges::binary_search(index_.gpus, device)
                         ? std::format("GPU {}", index_.gpu_number(device))
                     : gpus ? "GPU"
                            : "NIC",
                     abridged(printable(address.substr(address.starts_with("0000:") ? 5 : 0)), 16),
                     gpus,
                     row_of_[near.front()],
                     {}});
            }
        for (std::size_t local = 0; local < map_.ranks.size(); ++local) {
            const gpu_visibility& own = nodes_.ranks[local]->gpus;
            const std::vector<std::size_t> usable = own.devices();
            if (!own.chosen || !own.doubt.empty() ||
                (usable.size() > 1 && usable.size() == index_.gpus.size()))
                continue;
            for (const std::size_t device : usable)
                if (const auto shown = shown_as.find(device); shown != shown_as.end()) {
                    map_.ranks[local].gpus.push_back(shown->second);
                    map_.devices[shown->second].ranks.push_back(map_.ranks[local].rank);
                }
        }
    }

    const node_class& nodes_;
    machine_index& index_;
    const topology& layout_;
    node_map& map_;
    std::span<const instance> cores_;
    // These two are for each core, and the load for each CPU.
    std::vector<core_cell> cells_;
    std::vector<std::size_t> row_of_;
    std::vector<int> load_;
};

} // namespace

std::size_t free_cores_of(const node_class& nodes) {
    cpu_set used;
    for (const rank_profile* rank : nodes.ranks)
        if (rank->binding != nullptr)
            (used |= rank->binding->cpus) |= rank->reach->cpus;
    const topology& layout = nodes.index->machine.layout;
    return nodes.job_cpus->cores.size() -
           touched(layout, core_type(layout), used &= nodes.job_cpus->cpus).size();
}

node_map map_of(const analysis& judged, const node_class& nodes) {
    const placement& job = judged.job();
    const placed_node& first = job.node(nodes.nodes.front());
    std::vector<std::string_view> names;
    names.reserve(nodes.nodes.size());
    for (const entry node : nodes.nodes)
        names.emplace_back(job.node(node).name);

    node_map map;
    map.names = abridged(fold_hosts(names), 70);
    map.use_line = counted(nodes.ranks.size(), "rank");
    if (nodes.index == nullptr) {
        map.hardware_line = "unknown hardware";
        return map;
    }
    map.hardware_line = hardware_line(nodes.index->machine, first.memory);
    map.use_line += std::format("; {} of the job's {} free", free_cores_of(nodes),
                                counted(nodes.job_cpus->cores.size(), "core"));
    if (nodes.nodes.size() > 1)
        map.use_line =
            std::format("on each of {} nodes, {}; the ranks shown are {}'s", nodes.nodes.size(),
                        map.use_line, abridged(printable(first.name), 40));
    mapper(judged, nodes, map).fill();
    return map;
}

} // namespace hwsplit::opal
