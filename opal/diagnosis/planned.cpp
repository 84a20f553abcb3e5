#include "opal/diagnosis/planned.hpp"

namespace hwsplit::opal {

placement placement_of(const hardware& node, const plan_request& request, const plan& planned,
                       const std::string& node_name, std::uint64_t memory) {
    placement job;
    job.machines.push_back(node);
    job.nodes.push_back({node_name, 0, memory});
    rank_context common{{{"OMP_NUM_THREADS", std::to_string(planned.threads)}}, ""};
    if (planned.gpus_per_rank > 0) {
        std::vector<std::string>& addresses = common.gpus.openable.emplace();
        for (const std::size_t device : request.gpus)
            addresses.push_back(node.devices[device].address);
    }
    const gpu_visibility usable = visible_gpus(node.devices, without_doubt({}), common.gpus);
    const entry allowed = job.add(request.cpus);
    for (const planned_rank& rank : planned.ranks) {
        rank_context context = common;
        for (const auto& [name, value] : select_gpus(node.devices, usable, rank.gpus))
            if (value)
                context.variables[name] = *value;
        job.ranks.push_back({0, job.add(rank.cpus), allowed, job.add(context)});
    }
    return job;
}

} // namespace hwsplit::opal
