#include "opal/diagnosis/analysis.hpp"

#include "opal/device/locality.hpp"
#include "opal/diagnosis/rules.hpp"
#include "opal/plan/remedy.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

// Whether one set of options can give every node the same plan.
bool one_plan_fits_all(const folded_job& folded) {
    const node_class& first = folded.classes().front();
    return std::ranges::all_of(folded.classes(), [&](const node_class& each) {
        return each.index != nullptr && first.index != nullptr &&
               each.hardware_class == first.hardware_class &&
               each.ranks.size() == first.ranks.size() &&
               each.job_cpus->cpus == first.job_cpus->cpus;
    });
}

finding with_remedy(const node_state& node, const node_finding& found) {
    finding result{found.identity, {}, found.message, found.advice};
    if (found.needs == replan::no)
        return result;
    const int least_gpus = found.needs == replan::cpus_and_gpus ? 1 : 0;
    result.request = node.request_for(node.threads, std::max(node.gpus_per_rank, least_gpus));
    observed_launch observed{*node.folded.job().started_by,
                             {},
                             node.rank(node.known.front()).context->variables,
                             static_cast<int>(node.folded.node_count()),
                             one_plan_fits_all(node.folded)};
    for (const std::size_t local : node.known)
        observed.bindings.push_back(node.rank(local).binding->cpus);
    const std::string launch = remedy_for(node.index.machine, result.request, observed);
    if (!launch.empty()) {
        result.planned_node = node.alike.nodes.front();
        result.remedy += (result.remedy.empty() ? "" : " ") + launch;
    }
    if (result.remedy.empty())
        result.remedy = "No other binding suits these ranks and threads better.";
    return result;
}

// Like findings merge, under the message and the remedy of the most common class of node.
void judge(const node_state& node, std::vector<finding>& findings) {
    node_findings found;
    for (const auto rule : node_rules)
        rule(node, found);
    for (const node_finding& each : found) {
        auto merged = std::ranges::find(findings, each.identity, &finding::identity);
        if (merged == findings.end())
            merged = findings.insert(merged, with_remedy(node, each));
        for (const entry member : node.alike.nodes)
            for (const std::size_t local : each.concerned)
                merged->ranks.push_back(node.folded.ranks_on(member)[local]);
    }
}

} // namespace

analysis::analysis(const placement& placed, const std::set<std::string>& allowed)
    : folded_job(placed) {
    plan_table plans;
    for (const node_class& each : classes())
        if (each.index != nullptr)
            if (const node_state node(*this, each, plans); !node.known.empty())
                judge(node, findings_);
    check_unreadable(*this, findings_);
    check_odd_nodes(*this, findings_);
    for (finding& each : findings_) {
        std::ranges::sort(each.ranks);
        each.allowed = each.identity.warning && allowed.contains(name_of(each.identity.code));
    }
    std::ranges::stable_sort(findings_, {}, [](const finding& each) {
        return std::pair(!each.is_warning(), each.identity.code);
    });
}

std::size_t analysis::warnings() const {
    return static_cast<std::size_t>(std::ranges::count_if(findings_, &finding::is_warning));
}

device_list analysis::nearest_gpus(int rank) const {
    const footprint* binding = profile_of(rank).binding;
    if (binding == nullptr)
        return {};
    const hardware& machine = *job().hardware_of(job().rank(rank).node);
    std::map<int, device_list> by_distance;
    for (const std::size_t gpu : compute_gpus(machine.devices))
        by_distance[distance_between(machine.layout, binding->cpus, machine.devices[gpu].local)]
            .push_back(gpu);
    return by_distance.empty() ? device_list() : by_distance.begin()->second;
}

} // namespace hwsplit::opal
