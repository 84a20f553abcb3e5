// First decides how many threads each NUMA node runs, and then lays them over its cores.
#include "opal/plan/shared_cores.hpp"

#include "opal/plan/gpu_shares.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace hwsplit::opal {
namespace {

struct numa_load {
    core_list cores;
    int cpus;
    nearness_list gpus;
    // Those that lie within it.
    int ranks = 0;
    // Of all ranks, with those that straddle.
    int threads = 0;

    int idle_cores() const { return std::max(static_cast<int>(cores.size()) - threads, 0); }
};

int idle_cores(const std::vector<numa_load>& loads) {
    return std::accumulate(loads.begin(), loads.end(), 0,
                           [](int sum, const numa_load& each) { return sum + each.idle_cores(); });
}

// Puts ranks within NUMA nodes while the rest can still fill the idle cores, and counts the rest.
int add_whole_ranks(std::vector<numa_load>& loads, gpu_shares& gpus, int ranks, int threads) {
    std::map<int, int> ranks_in_package;
    const auto filled = [&](const numa_load& each) { return std::min(each.idle_cores(), threads); };
    const auto order = [&](const numa_load& each) {
        return std::tuple(each.threads + threads > each.cpus, -filled(each), gpus.best(each.gpus),
                          ranks_in_package[each.cores.front()->package], each.ranks);
    };
    for (; ranks > 0; --ranks) {
        numa_load* best = loads.data();
        auto least = order(*best);
        for (numa_load& each : loads)
            if (const auto key = order(each); key < least) {
                least = key;
                best = &each;
            }
        if (best->threads + threads > best->cpus ||
            idle_cores(loads) - filled(*best) > (ranks - 1) * threads)
            break;
        ++best->ranks;
        best->threads += threads;
        ++ranks_in_package[best->cores.front()->package];
        gpus.take(best->gpus);
    }
    return ranks;
}

// The threads of ranks that straddle go to the idle cores, and then wherever there is room.
void add_straddling_ranks(std::vector<numa_load>& loads, int ranks, int threads) {
    int count = ranks * threads - idle_cores(loads);
    for (numa_load& each : loads)
        each.threads += each.idle_cores();
    for (const bool only_straddled : {true, false})
        for (numa_load& each : loads) {
            const bool straddled = each.threads > each.ranks * threads;
            const int more = std::min(count, each.cpus - each.threads);
            if (straddled || !only_straddled) {
                each.threads += more;
                count -= more;
            }
        }
}

// Where every rank straddles, equal blocks of the node keep them to their own NUMA nodes if any do.
numa_load whole_node_load(const std::vector<usable_core>& cores, int ranks, int threads) {
    core_list all;
    for (const usable_core& core : cores)
        all.push_back(&core);
    return {all, cpus_of(all).size(), {}, ranks, ranks * threads};
}

// A CPU for each thread, core by core, with the doubly used cores spread evenly.
std::vector<int> cpus_for_threads(const numa_load& load) {
    std::vector<std::size_t> used(load.cores.size());
    for (auto left = static_cast<std::size_t>(load.threads), depth = std::size_t{}; left > 0;
         ++depth) {
        std::vector<std::size_t> open;
        for (std::size_t core = 0; core < used.size(); ++core)
            if (load.cores[core]->cpus.size() > depth)
                open.push_back(core);
        const std::size_t count = std::min(left, open.size());
        for (std::size_t turn = 0; turn < count; ++turn)
            ++used[open[turn * open.size() / count]];
        left -= count;
    }
    std::vector<int> cpus;
    for (std::size_t core = 0; core < used.size(); ++core)
        std::copy_n(load.cores[core]->cpus.begin(), used[core], std::back_inserter(cpus));
    return cpus;
}

// The cores in equal blocks, one for each rank. None if a block lacks CPUs.
std::vector<cpu_set> whole_core_blocks(const numa_load& load, int threads) {
    std::vector<cpu_set> blocks;
    const auto ranks = static_cast<std::size_t>(load.ranks);
    const auto start = [&](std::size_t rank) {
        return load.cores.data() + rank * load.cores.size() / ranks;
    };
    for (std::size_t rank = 0; rank < ranks; ++rank)
        if (blocks.emplace_back(cpus_of({start(rank), start(rank + 1)})).size() < threads)
            return {};
    return blocks;
}

// Gives a rank the unused CPUs of the cores that it has to itself.
void widen_to_own_cores(const std::vector<usable_core>& cores, std::vector<cpu_set>& bindings) {
    std::map<int, cpu_set*> owners;
    for (cpu_set& binding : bindings)
        for (int cpu = binding.first(); cpu >= 0; cpu = binding.next(cpu))
            owners[cpu] = &binding;
    for (const usable_core& core : cores) {
        cpu_set* owner = owners.at(core.cpus.front());
        if (std::ranges::all_of(
                core.cpus, [&](int cpu) { return !owners.contains(cpu) || owners[cpu] == owner; }))
            for (const int cpu : core.cpus)
                owner->insert(cpu);
    }
}

} // namespace

std::vector<cpu_set> place_on_shared_cores(const hardware& node, const plan_request& request,
                                           const std::vector<usable_core>& cores, int threads) {
    gpu_shares gpus(node, request);
    std::vector<numa_load> loads;
    for (core_list& members : by_numa_node(cores)) {
        const cpu_set cpus = cpus_of(members);
        loads.push_back({std::move(members), cpus.size(), gpus.nearness_of(cpus)});
    }
    const int straddling = add_whole_ranks(loads, gpus, request.ranks, threads);
    if (straddling < request.ranks)
        add_straddling_ranks(loads, straddling, threads);
    else
        loads = {whole_node_load(cores, request.ranks, threads)};

    std::vector<cpu_set> bindings;
    cpu_set straddler;
    for (const numa_load& load : loads) {
        const int inside = load.ranks * threads;
        if (auto blocks = whole_core_blocks(load, threads);
            load.threads == inside && !blocks.empty()) {
            std::ranges::move(blocks, std::back_inserter(bindings));
            continue;
        }
        cpu_set rank;
        int position = 0;
        for (const int cpu : cpus_for_threads(load)) {
            cpu_set& growing = position++ < inside ? rank : straddler;
            growing.insert(cpu);
            if (growing.size() == threads)
                bindings.push_back(std::exchange(growing, {}));
        }
    }
    widen_to_own_cores(cores, bindings);
    return bindings;
}

} // namespace hwsplit::opal
