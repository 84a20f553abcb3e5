#include "opal/render/node_map.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// The widest cache that several cores share.
std::optional<resource> shared_cache(const node_state& node) {
    const topology& layout = node.machine.layout;
    for (const resource type : {resource::l3_cache, resource::l2_cache})
        if (const std::size_t count = layout.instances(type).size();
            count > 0 && count < layout.instances(node.core_type()).size())
            return type;
    return std::nullopt;
}

std::string hardware_line(const node_state& node, std::uint64_t memory) {
    std::string line;
    for (const auto& [type, noun] : {std::pair{resource::package, "package"},
                                     {resource::numa_node, "NUMA node"},
                                     {resource::l3_cache, "L3 cache"},
                                     {resource::core, "core"},
                                     {resource::pu, "CPU"}})
        if (const std::size_t count = node.machine.layout.instances(type).size())
            line += counted(count, noun) + ", ";
    const auto& devices = node.machine.devices;
    const auto gpus = static_cast<std::size_t>(std::count_if(
        devices.begin(), devices.end(), [](const auto& each) { return each.is_gpu; }));
    line += fmt::format("{:.0f} GiB", static_cast<double>(memory) / (1 << 30));
    if (gpus > 0)
        line += ", " + counted(gpus, "GPU");
    if (devices.size() > gpus)
        line += ", " + counted(devices.size() - gpus, "NIC");
    return line;
}

std::vector<map_row> rows_of(const node_state& node, const std::vector<int>& ranks) {
    const topology& layout = node.machine.layout;
    const auto number = [&](std::optional<resource> type, const instance& core) {
        const instance* holder = type ? layout.holding(*type, core.cpus.first()) : nullptr;
        return holder != nullptr ? holder - layout.instances(holder->type).data() : -1;
    };
    const auto label = [](const char* noun, std::ptrdiff_t index) {
        return index >= 0 ? fmt::format("{} {}", noun, index) : fmt::format("no {}", noun);
    };

    // By package and NUMA node, then by cache.
    const auto cache = shared_cache(node);
    std::map<std::pair<std::ptrdiff_t, std::ptrdiff_t>,
             std::multimap<std::ptrdiff_t, const instance*>>
        sorted;
    for (const instance& core : layout.instances(node.core_type()))
        sorted[{number(resource::package, core), number(resource::numa_node, core)}].emplace(
            number(cache, core), &core);

    std::vector<map_row> rows;
    for (const auto& [where, cores] : sorted) {
        map_row& row = rows.emplace_back();
        row.package = label("package", where.first);
        row.numa_node = label("NUMA", where.second);
        std::ptrdiff_t last_cache = cores.begin()->first;
        for (const auto& [own_cache, core] : cores) {
            row.cpus |= core->cpus;
            core_cell cell{core->cpus.intersects(node.job_cpus), own_cache != last_cache, {}};
            last_cache = own_cache;
            for (std::size_t seat = 0; seat < ranks.size(); ++seat)
                if (node.occupants[seat].cpus.intersects(core->cpus))
                    cell.ranks.push_back(ranks[seat]);
            std::sort(cell.ranks.begin(), cell.ranks.end());
            row.cores.push_back(std::move(cell));
        }
        row.free_cores = node.free_cores_in(row.cpus);
    }
    return rows;
}

// A device that is local to several rows is shown in the first.
void add_devices(node_map& map, const hardware& machine) {
    for (const bool gpus : {true, false}) {
        std::vector<std::vector<std::string>> addresses(map.rows.size());
        for (const peripheral& each : machine.devices) {
            const auto row =
                std::find_if(map.rows.begin(), map.rows.end(),
                             [&](const map_row& one) { return one.cpus.intersects(each.local); });
            if (each.is_gpu != gpus || row == map.rows.end())
                continue;
            map.has_gpus = map.has_gpus || gpus;
            addresses[static_cast<std::size_t>(row - map.rows.begin())].push_back(
                printable(each.address.substr(each.address.starts_with("0000:") ? 5 : 0)));
        }
        for (std::size_t row = 0; row < addresses.size(); ++row)
            if (!addresses[row].empty())
                map.rows[row].devices.push_back(abridged(
                    fmt::format("{} {}", gpus ? "GPU" : "NIC", fmt::join(addresses[row], ",")),
                    56));
    }
}

} // namespace

node_map map_of(const analysis& judged, const node_kind& kind) {
    const placement& job = judged.job();
    const placed_node& first = job.node(kind.nodes.front());
    const std::vector<int>& ranks = judged.ranks_on(kind.nodes.front());
    std::vector<std::string_view> names;
    names.reserve(kind.nodes.size());
    for (const entry node : kind.nodes)
        names.emplace_back(job.node(node).name);

    node_map map;
    map.names = abridged(fold_hosts(names), 70);
    map.use_line = counted(ranks.size(), "rank");
    if (!kind.state) {
        map.hardware_line = "unknown hardware";
        return map;
    }
    const node_state& node = *kind.state;
    map.hardware_line = hardware_line(node, first.memory);
    map.use_line += fmt::format("; {} of the job's {} free", node.free_cores_in(node.job_cpus),
                                counted(node.cores.size(), "core"));
    if (kind.nodes.size() > 1)
        map.use_line =
            fmt::format("on each of {} nodes, {}; the ranks shown are {}'s", kind.nodes.size(),
                        map.use_line, abridged(printable(first.name), 40));
    if (const auto cache = shared_cache(node))
        map.caches = cache == resource::l3_cache ? "L3 caches" : "L2 caches";
    map.rows = rows_of(node, ranks);
    add_devices(map, node.machine);

    for (std::size_t seat = 0; seat < ranks.size(); ++seat) {
        const cpu_set& cpus = node.occupants[seat].cpus;
        const auto row = std::find_if(map.rows.begin(), map.rows.end(),
                                      [&](const map_row& one) { return one.cpus.contains(cpus); });
        if (!cpus.empty())
            (row != map.rows.end() ? row->ranks : map.spanning_ranks).push_back(ranks[seat]);
    }
    for (map_row& row : map.rows)
        std::sort(row.ranks.begin(), row.ranks.end());
    std::sort(map.spanning_ranks.begin(), map.spanning_ranks.end());
    return map;
}

std::string verdict_of(const analysis& judged) {
    const std::size_t warnings = judged.warnings();
    const std::size_t notes = judged.findings().size() - warnings;
    return fmt::format(
        "{}{} for {} on {}.", warnings > 0 ? counted(warnings, "warning") : "No warnings",
        notes > 0 ? " and " + counted(notes, "note") : "",
        counted(judged.job().ranks.size(), "rank"), counted(judged.job().nodes.size(), "node"));
}

std::string assumption_of(const analysis& judged) {
    const placement& job = judged.job();
    int least = thread_limit;
    int most = 0;
    bool from_openmp = false;
    for (int rank = 0; rank < static_cast<int>(job.ranks.size()); ++rank) {
        least = std::min(least, judged.threads_of(rank));
        most = std::max(most, judged.threads_of(rank));
    }
    for (const rank_context& context : job.contexts.values())
        from_openmp = from_openmp || context.variables.contains("OMP_NUM_THREADS");
    const char* source =
        from_openmp ? "from OMP_NUM_THREADS" : "as neither --threads nor OMP_NUM_THREADS is set";
    return fmt::format(
        "Assuming {}{} for each rank, {}.", least < most ? fmt::format("{} to ", least) : "",
        counted(static_cast<std::size_t>(most), "thread"), job.threads ? "from --threads" : source);
}

} // namespace hwsplit::opal
