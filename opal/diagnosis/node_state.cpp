#include "opal/diagnosis/node_state.hpp"

#include "opal/text/folding.hpp"

#include <algorithm>
#include <set>

namespace hwsplit::opal {

node_state::node_state(const folded_job& job, const node_class& nodes, plan_table& plans)
    : folded(job), alike(nodes), index(*nodes.index), job_cpus(*nodes.job_cpus), plans_(plans) {
    cpu_set used;
    for (std::size_t local = 0; local < alike.ranks.size(); ++local)
        if (rank(local).binding != nullptr) {
            known.push_back(local);
            threads = std::max(threads, rank(local).thread_count);
            used |= rank(local).reach->cpus;
        }
    const topology& layout = index.machine.layout;
    cores_per_rank =
        std::max(threads, static_cast<int>(touched(layout, core_type(layout), used).size() /
                                           alike.ranks.size()));
    if (!index.gpus.empty())
        find_gpus();
}

// On a shared node, only the GPUs that some rank can use are known to be the job's.
void node_state::find_gpus() {
    std::set<std::size_t> devices;
    for (const std::size_t local : known) {
        const gpu_visibility usable =
            alike.has_whole_node()
                ? visible_gpus(index.machine.devices, {}, rank(local).context->gpus)
                : rank(local).gpus;
        for (const visible_gpu& each : usable.gpus)
            devices.insert(each.device);
    }
    job_gpus.assign_range(devices);
    for (const std::size_t local : known) {
        const gpu_visibility& own = rank(local).gpus;
        const std::size_t count = own.devices().size();
        if (own.chosen && !own.doubt.empty())
            gpus_per_rank = std::max(gpus_per_rank, 1);
        else if (own.chosen && (count < job_gpus.size() || count < index.gpus.size() || count == 1))
            gpus_per_rank = std::max(gpus_per_rank, static_cast<int>(count));
    }
}

remoteness node_state::remoteness_to(const footprint& cpus, const device_list& devices) const {
    remoteness nearest = remoteness::other_package;
    for (const std::size_t device : devices)
        nearest = std::min(nearest, remoteness_of(cpus, *index.device_locality[device]));
    return nearest;
}

plan_request node_state::request_for(int threads_for_each, int gpus_for_each) const {
    return {job_cpus.cpus, job_gpus, static_cast<int>(alike.ranks.size()), threads_for_each,
            gpus_for_each};
}

const indexed_plan& node_state::plan_for(int threads_for_each, int gpus_for_each) const {
    const auto [found, added] = plans_.try_emplace(
        {&job_cpus, job_gpus, alike.ranks.size(), threads_for_each, gpus_for_each});
    indexed_plan& result = found->second;
    if (added) {
        result = {plan_node(index.machine, request_for(threads_for_each, gpus_for_each)), {}};
        for (const planned_rank& each : result.ranks)
            result.bindings.push_back(&index.footprints.of(each.cpus));
    }
    return result;
}

std::string node_state::subject(const local_ranks& some) const {
    std::vector<int> ranks;
    ranks.reserve(some.size());
    for (const std::size_t local : some)
        ranks.push_back(folded.ranks_on(alike.nodes.front())[local]);
    std::string words = ranks_in_words(ranks, std::string::npos);
    if (words.size() > 40)
        return counted(ranks.size(), "rank");
    words.front() = 'R';
    return words;
}

std::string node_state::numa_nodes_of(const footprint& cpus) const {
    std::vector<int> numbers;
    numbers.reserve(cpus.numa_nodes.size());
    for (const std::size_t position : cpus.numa_nodes)
        numbers.push_back(index.numa_number(position));
    std::ranges::sort(numbers);
    return numbers.empty() ? "CPUs " + abridged(cpus.cpus.list(), 30)
                           : numa_nodes_in_words(numbers);
}

} // namespace hwsplit::opal
