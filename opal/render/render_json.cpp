#include "opal/render/render.hpp"

#include "opal/render/node_map.hpp"

#include <nlohmann/json.hpp>

namespace hwsplit::opal {
namespace {

using json = nlohmann::ordered_json;

json json_of(const analysis& judged, const node_kind& kind) {
    json names = json::array();
    for (const entry node : kind.nodes)
        names.push_back(judged.job().node(node).name);
    json result{{"names", names}, {"ranks_each", judged.ranks_on(kind.nodes.front()).size()}};
    if (const auto& node = kind.state) {
        result["memory"] = judged.job().node(kind.nodes.front()).memory;
        result["job_cpus"] = node->job_cpus.list();
        result["job_cores"] = node->cores.size();
        result["free_cores"] = node->free_cores_in(node->job_cpus);
        result["gpus"] = result["network_cards"] = json::array();
        for (const peripheral& each : node->machine.devices)
            result[each.is_gpu ? "gpus" : "network_cards"].push_back(
                {{"address", each.address}, {"model", each.model}, {"cpus", each.local.list()}});
    }
    return result;
}

json json_of(const analysis& judged, int rank) {
    const placement& job = judged.job();
    const placed_rank& own = job.rank(rank);
    return {{"rank", rank},
            {"node", job.node(own.node).name},
            {"cpus", own.binding != unknown ? json(job.cpu_sets[own.binding].list()) : json()},
            {"threads", judged.threads_of(rank)},
            {"nearest_gpus", judged.nearest_gpus(rank)},
            {"variables", job.contexts[own.context].variables}};
}

} // namespace

std::string render_json(const analysis& judged, const report_options& options) {
    const placement& job = judged.job();
    json findings = json::array();
    for (const finding& each : judged.findings())
        findings.push_back({{"code", each.code},
                            {"level", each.warning ? "warning" : "note"},
                            {"ranks", each.ranks},
                            {"message", each.message},
                            {"remedy", each.remedy}});
    json nodes = json::array();
    for (const node_kind& kind : judged.kinds())
        nodes.push_back(json_of(judged, kind));
    json splits = json::array();
    for (const split_summary& split : judged.splits()) {
        json sizes = json::array();
        for (const auto& [size, count] : split.sizes)
            sizes.push_back({{"size", size}, {"groups", count}});
        splits.push_back({{"resource", uri_of(split.type)},
                          {"groups", split.groups()},
                          {"sizes", std::move(sizes)},
                          {"null_ranks", split.left_out}});
    }

    json report = json::object();
    report["version"] = json_report_version;
    report["verdict"] = verdict_of(judged);
    report["assumption"] = assumption_of(judged);
    report["launcher"] = job.started_by->name();
    report["rank_count"] = job.ranks.size();
    report["findings"] = std::move(findings);
    report["nodes"] = std::move(nodes);
    report["splits"] = std::move(splits);
    if (options.split)
        report["groups"] = judged.groups_by(*options.split);
    if (options.every_rank) {
        json& ranks = report["ranks"];
        for (int rank = 0; rank < static_cast<int>(job.ranks.size()); ++rank)
            ranks.push_back(json_of(judged, rank));
    }
    // In ASCII, so that no name can drive a terminal.
    return report.dump(-1, ' ', true, json::error_handler_t::replace) + "\n";
}

} // namespace hwsplit::opal
