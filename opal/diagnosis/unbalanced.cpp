// A package or a NUMA node that is busy while another has room.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>
#include <cmath>

namespace hwsplit::opal {
namespace {

// For each footprint, the threads that run somewhere in it.
using demand = std::map<const footprint*, double>;

class balance {
public:
    balance(const node_state& node, resource type, positions footprint::* domains)
        : node_(node), layout_(node.index.machine.layout), type_(type), domains_(domains),
          cores_(threads_in({{&node.job_cpus, static_cast<double>(node.job_cpus.cores.size())}})) {}

    // Returns whether it warned.
    bool check(int threads, const demand& present, const cpu_set& comparable,
               node_findings& found) const {
        const std::vector<double> load = threads_in(present);
        std::optional<std::size_t> emptiest;
        for (const std::size_t domain : node_.job_cpus.*domains_)
            if (layout_.instances(type_)[domain].cpus.intersects(comparable) &&
                cores_[domain] - load[domain] > 1 - margin &&
                (!emptiest || fill(load, domain) < fill(load, *emptiest)))
                emptiest = domain;
        if (!emptiest)
            return false;

        positions heavy;
        positions light;
        for (const std::size_t domain : node_.job_cpus.*domains_)
            if (fill(load, domain) > 2 * fill(load, *emptiest) + margin &&
                load[domain] > 2 * load[*emptiest] + margin && load[domain] > 2 - margin &&
                fill(load, domain) > 1.1 * planned_fill(threads))
                (fill(load, domain) > 0.5 + margin ? heavy : light).push_back(domain);
        const bool warning = !heavy.empty();
        const positions& busy = warning ? heavy : light;
        local_ranks ranks;
        for (const std::size_t local : node_.known)
            if (const positions& own = node_.rank(local).reach->*domains_;
                std::ranges::includes(busy, own) && !own.empty())
                ranks.push_back(local);
        // A few ranks in one package need not spread.
        if (ranks.size() < 2 || (!warning && type_ == resource::package))
            return false;
        found.push_back(
            {{finding_code::unbalanced, name_of(type_), warning},
             ranks,
             std::format("{:.0f} of {:.0f} cores are busy in {}, and {:.0f} of {:.0f} in {}. {}",
                         std::min(load[busy[0]], cores_[busy[0]]), cores_[busy[0]], name(busy[0]),
                         load[*emptiest], cores_[*emptiest], name(*emptiest),
                         warning ? "The ranks compete for memory bandwidth while some goes unused."
                                 : "Spreading the ranks would add memory bandwidth."),
             replan::cpus});
        return warning;
    }

private:
    // For rounding.
    static constexpr double margin = 1.0 / (1 << 20);

    // Threads count in each domain by the share of their cores that it has, up to one a core.
    std::vector<double> threads_in(const demand& all) const {
        std::vector<double> load(layout_.instances(type_).size());
        const auto cores = layout_.instances(core_type(layout_));
        for (const auto& [where, threads] : all)
            for (const std::size_t core : where->cores)
                if (const instance* domain = layout_.holding(type_, cores[core].cpus.first()))
                    load[static_cast<std::size_t>(domain - layout_.instances(type_).data())] +=
                        std::min(threads / static_cast<double>(where->cores.size()), 1.0);
        // So that the order of the sum decides no tie.
        for (double& each : load)
            each = std::round(each / margin) * margin;
        return load;
    }

    double fill(const std::vector<double>& load, std::size_t domain) const {
        return load[domain] / std::max(cores_[domain], 1.0);
    }

    // Of the plan's fullest domain.
    double planned_fill(int threads) const {
        if (planned_fill_)
            return *planned_fill_;
        // Ranks that are each given all GPUs belong beside those too.
        const gpu_visibility& own = node_.rank(node_.known.front()).gpus;
        const int gpus = node_.gpus_per_rank == 0 && own.chosen
                             ? static_cast<int>(own.devices().size())
                             : node_.gpus_per_rank;
        const indexed_plan& best = node_.plan_for(threads, gpus);
        demand planned;
        for (const footprint* binding : best.bindings)
            planned[binding] += threads;
        const std::vector<double> load = threads_in(planned);
        double most = best.fits ? 0 : HUGE_VAL;
        for (const std::size_t domain : node_.job_cpus.*domains_)
            most = std::max(most, fill(load, domain));
        return planned_fill_.emplace(most);
    }

    std::string name(std::size_t domain) const {
        return type_ == resource::package
                   ? std::format("package {}", domain)
                   : std::format("NUMA node {}", node_.index.numa_number(domain));
    }

    const node_state& node_;
    const topology& layout_;
    resource type_;
    positions footprint::* domains_;
    std::vector<double> cores_;
    mutable std::optional<double> planned_fill_;
};

// Ranks that all sit beside their GPUs are packed on purpose, so only such places are compared.
cpu_set comparable_cpus(const node_state& node) {
    cpu_set beside_gpus;
    for (const std::size_t local : node.known) {
        const device_list devices = node.rank(local).gpus.devices();
        if (node.remoteness_to(*node.rank(local).reach, devices) != remoteness::same_numa_node)
            return node.job_cpus.cpus;
        for (const std::size_t device : devices)
            beside_gpus |= node.index.device_locality[device]->cpus;
    }
    return beside_gpus;
}

} // namespace

void check_unbalanced(const node_state& node, node_findings& found) {
    // Without a count of threads, cores that a rank has to itself are taken to be meant for some.
    std::size_t bound_cores = 0;
    for (const std::size_t local : node.known)
        bound_cores += node.rank(local).reach->cores.size();
    const bool by_cores =
        node.rank(node.known.front()).source == thread_source::assumed &&
        bound_cores == static_cast<std::size_t>(node.cores_per_rank) * node.alike.ranks.size();
    demand present;
    for (const std::size_t local : node.known)
        present[node.rank(local).reach] +=
            by_cores ? node.cores_per_rank : node.rank(local).thread_count;

    const int threads = by_cores ? node.cores_per_rank : node.threads;
    const cpu_set comparable = comparable_cpus(node);
    node_findings by_numa_node;
    if (balance(node, resource::numa_node, &footprint::numa_nodes)
            .check(threads, present, comparable, by_numa_node) ||
        !balance(node, resource::package, &footprint::packages)
             .check(threads, present, comparable, found))
        found.append_range(by_numa_node);
}

} // namespace hwsplit::opal
