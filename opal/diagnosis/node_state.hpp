// One node's ranks on its hardware, as the rules see them.
#pragma once

#include "opal/placement/node_classes.hpp"
#include "opal/plan/plan.hpp"

namespace hwsplit::opal {

using local_ranks = std::vector<std::size_t>;

struct indexed_plan : plan {
    // For each planned rank.
    std::vector<const footprint*> bindings;
};

// Many classes of node ask the planner the same.
using plan_table =
    std::map<std::tuple<const footprint*, device_list, std::size_t, int, int>, indexed_plan>;

// Of a class whose hardware is known.
class node_state {
public:
    node_state(const folded_job& job, const node_class& nodes, plan_table& plans);

    const rank_profile& rank(std::size_t local) const { return *alike.ranks[local]; }
    // Whether it can run on every core of the job's.
    bool is_unbound(std::size_t local) const {
        return rank(local).reach->cores.size() >= job_cpus.cores.size();
    }
    // The nearest of some GPUs or network cards.
    remoteness remoteness_to(const footprint& cpus, const device_list& devices) const;

    // For this node's ranks, CPUs and GPUs.
    plan_request request_for(int threads, int gpus_for_each) const;
    const indexed_plan& plan_for(int threads, int gpus_for_each) const;

    // "Rank 3" and "Ranks 0-3", as the class's first node has them.
    std::string subject(const local_ranks& some) const;
    // "NUMA node 3" and "NUMA nodes 0-1".
    std::string numa_nodes_of(const footprint& cpus) const;

    const folded_job& folded;
    const node_class& alike;
    machine_index& index;
    const footprint& job_cpus;
    // The ranks whose placement is known.
    local_ranks known;
    // The most that a rank has.
    int threads = 1;
    // The cores that the bindings touch, shared out among the ranks; or the threads, if more.
    int cores_per_rank = 1;
    device_list job_gpus;
    // Zero unless the ranks have been given GPUs of their own.
    int gpus_per_rank = 0;

private:
    void find_gpus();

    plan_table& plans_;
};

} // namespace hwsplit::opal
