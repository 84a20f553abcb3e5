#include "opal/diagnosis/findings.hpp"

#include <algorithm>
#include <limits>

namespace hwsplit::opal {
namespace {

class examiner {
public:
    explicit examiner(const node_state& node) : node_(node) {
        for (std::size_t seat = 0; seat < node.occupants.size(); ++seat) {
            const cpu_set& cpus = node.occupants[seat].cpus;
            if (cpus.empty())
                continue;
            known_.push_back(seat);
            const bool bound = node.touched(node.core_type(), cpus).size() < node.cores.size();
            (bound ? bound_ : unbound_).push_back(seat);
            for (const instance* numa : node.touched(resource::numa_node, cpus))
                ++visitors_[numa];
        }
    }

    std::vector<node_finding> run() {
        check_unbound();
        check_crowding();
        check_pinning();
        check_straddling();
        check_balance();
        return std::move(findings_);
    }

private:
    const cpu_set& cpus_of(std::size_t seat) const { return node_.occupants[seat].cpus; }

    void add(const char* code, bool warning, seats concerned, const char* message) {
        if (!concerned.empty())
            findings_.push_back({code, warning, std::move(concerned), message});
    }

    void check_unbound() {
        if (unbound_.size() < 2)
            return;
        const bool spans = node_.touched(resource::numa_node, node_.job_cpus).size() > 1;
        add("unbound", spans, unbound_,
            spans
                ? "They can run on every core, so they drift away from their memory, and a split "
                  "by NUMA node gives them MPI_COMM_NULL."
                : "They can run on every core. On one NUMA node that costs little, but a split by "
                  "a smaller resource gives them MPI_COMM_NULL.");
    }

    void check_crowding() {
        const seats short_of_cpus = crowded(node_, resource::pu, known_);
        add("oversubscribed", true, short_of_cpus,
            "They have fewer CPUs between them than threads, so their threads take turns, and "
            "every rank that waits for them waits longer.");
        seats others;
        std::set_difference(known_.begin(), known_.end(), short_of_cpus.begin(),
                            short_of_cpus.end(), std::back_inserter(others));
        const bool idle_core = node_.free_cores_in(node_.job_cpus) > 0;
        add("shared-core", idle_core, crowded(node_, node_.core_type(), others),
            idle_core
                ? "Their threads share cores, and run slower for it, while other cores are free."
                : "Their threads share cores, and no core is free. Some programs gain by "
                  "that, and some lose.");
    }

    void check_pinning() {
        std::map<std::string, seats> by_binding;
        for (const std::size_t seat : known_)
            if (node_.occupants[seat].pinned)
                by_binding[cpus_of(seat).list()].push_back(seat);
        seats piled;
        for (const auto& [binding, sharers] : by_binding)
            if (sharers.size() > 1)
                piled.insert(piled.end(), sharers.begin(), sharers.end());
        add("oversubscribed", true, piled,
            "They have the same binding while OMP_PLACES or OMP_PROC_BIND is set, so OpenMP pins "
            "their threads to the same CPUs.");
    }

    void check_straddling() {
        seats alone;
        seats sharing;
        for (const std::size_t seat : bound_) {
            const auto spanned = node_.touched(resource::numa_node, cpus_of(seat));
            const bool shares =
                std::any_of(spanned.begin(), spanned.end(),
                            [&](const instance* numa) { return visitors_[numa] > 1; });
            if (spanned.size() > 1)
                (shares ? sharing : alone).push_back(seat);
        }
        add("straddles-numa", true, sharing,
            "Each spans NUMA nodes that other ranks use too, so part of its memory is far away, "
            "and a split by NUMA node gives it MPI_COMM_NULL.");
        add("straddles-numa", false, alone,
            "Each spans NUMA nodes of its own. That suits threads that first touch their own "
            "data, but a split by NUMA node gives it MPI_COMM_NULL.");
    }

    bool has_gpu(const instance* numa) const {
        const auto& devices = node_.machine.devices;
        return numa != nullptr &&
               std::any_of(devices.begin(), devices.end(), [&](const auto& each) {
                   return each.is_gpu && each.local.intersects(numa->cpus);
               });
    }

    void check_balance() {
        std::map<const instance*, seats> residents;
        for (const std::size_t seat : known_)
            residents[node_.machine.layout.enclosing(resource::numa_node, cpus_of(seat))].push_back(
                seat);
        const bool only_gpu_nodes =
            std::all_of(residents.begin(), residents.end(),
                        [&](const auto& held) { return has_gpu(held.first); });

        const auto numa_nodes = node_.touched(resource::numa_node, node_.job_cpus);
        std::size_t fewest = std::numeric_limits<int>::max();
        for (const instance* numa : numa_nodes)
            if ((!only_gpu_nodes || has_gpu(numa)) && node_.free_cores_in(numa->cpus) > 0)
                fewest = std::min(fewest, residents[numa].size());

        seats heavy;
        seats light;
        for (const instance* numa : numa_nodes) {
            const seats& held = residents[numa];
            if (held.size() < 2 || held.size() <= 2 * fewest)
                continue;
            cpu_set taken;
            for (const std::size_t seat : held)
                taken |= cpus_of(seat);
            cpu_set available = numa->cpus;
            available &= node_.job_cpus;
            const bool most = 2 * node_.touched(node_.core_type(), taken).size() >
                              node_.touched(node_.core_type(), available).size();
            seats& list = most ? heavy : light;
            list.insert(list.end(), held.begin(), held.end());
        }
        add("unbalanced", true, heavy,
            "They fill most of a NUMA node and compete for its memory bandwidth, while another "
            "has free cores and under half as many ranks.");
        add("unbalanced", false, light,
            "They share a NUMA node while another has under half as many ranks. Spreading them "
            "would add memory bandwidth.");
    }

    const node_state& node_;
    seats known_;
    seats bound_;
    seats unbound_;
    // How many ranks can run in each NUMA node.
    std::map<const instance*, int> visitors_;
    std::vector<node_finding> findings_;
};

} // namespace

std::vector<node_finding> examine(const node_state& node) {
    return examiner(node).run();
}

} // namespace hwsplit::opal
