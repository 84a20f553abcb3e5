#include "opal/render/node_map.hpp"
#include "opal/render/render.hpp"
#include "opal/render/summary.hpp"
#include "opal/text/json.hpp"

#include <algorithm>
#include <numeric>

namespace hwsplit::opal {
namespace {

json_text json_of(const analysis& judged, const finding& found) {
    return json_text::object({{"code", name_of(found.identity.code)},
                              {"level", found.is_warning() ? "warning" : "note"},
                              {"ranks", found.ranks},
                              {"message", found.message},
                              {"remedy", found.remedy},
                              {"cause", found.identity.cause},
                              {"where", concerned_in_words(judged, found.ranks)},
                              {"allowed", found.allowed}});
}

json_text json_of(const analysis& judged, const node_class& nodes) {
    const placement& job = judged.job();
    json_text result = json_text::object(
        {{"names", json_text::list(nodes.nodes, [&](entry node) { return job.node(node).name; })},
         {"ranks_each", nodes.ranks.size()}});
    if (nodes.index == nullptr)
        return result;
    result.add("memory", job.node(nodes.nodes.front()).memory);
    result.add("job_cpus", nodes.job_cpus->cpus.list());
    result.add("job_cores", nodes.job_cpus->cores.size());
    result.add("free_cores", free_cores_of(nodes));
    std::vector<json_text> gpus;
    std::vector<json_text> cards;
    const std::vector<peripheral>& devices = nodes.index->machine.devices;
    for (std::size_t device = 0; device < devices.size(); ++device) {
        const peripheral& each = devices[device];
        json_text& added = (each.is_gpu ? gpus : cards)
                               .emplace_back(json_text::object({{"address", each.address},
                                                                {"model", each.model},
                                                                {"cpus", each.local.list()}}));
        if (std::ranges::binary_search(nodes.index->gpus, device))
            added.add("index", nodes.index->gpu_number(device));
    }
    result.add("gpus", gpus);
    result.add("network_cards", cards);
    return result;
}

json_text json_of(const analysis& /*judged*/, const split_summary& split) {
    const auto size = [](const auto& each) {
        return json_text::object({{"size", each.first}, {"groups", each.second}});
    };
    return json_text::object({{"resource", uri_of(split.type)},
                              {"groups", split.groups()},
                              {"sizes", json_text::list(split.sizes, size)},
                              {"null_ranks", split.left_out}});
}

json_text json_of(const analysis& judged, const network_spread& level) {
    const auto name = [&](entry node) { return judged.job().node(node).name; };
    const auto instance = [&](const auto& each) {
        return json_text::object(
            {{"name", each.first}, {"nodes", json_text::list(each.second, name)}});
    };
    return json_text::object({{"resource", uri_of(level.type)},
                              {"summary", spread_in_words(judged, level)},
                              {"instances", json_text::list(level.nodes_in, instance)}});
}

void add_activity(json_text& rank, const activity& observed) {
    const std::vector<bool> worked = did_work(observed);
    const auto thread = [&](const thread_record& each) {
        return json_text::object(
            {{"name", each.name},
             {"cpus", each.cpus.list()},
             {"cpu_time", each.cpu_time},
             {"involuntary_switches", each.involuntary_switches},
             {"ended", each.ended.has_value()},
             {"worked", worked[static_cast<std::size_t>(&each - observed.threads.data())]}});
    };
    const auto memory = [](const auto& each) {
        return json_text::object({{"numa_node", each.first}, {"bytes", each.second}});
    };
    rank.add("observed_threads", json_text::list(observed.threads, thread));
    rank.add("memory", json_text::list(observed.memory, memory));
}

json_text json_of(const analysis& judged, int rank) {
    const placement& job = judged.job();
    const placed_rank& own = job.rank(rank);
    const rank_profile& profile = judged.profile_of(rank);
    const memory_policy& policy = profile.context->memory;
    const auto address = [&](std::size_t device) {
        return job.hardware_of(own.node)->devices[device].address;
    };
    const auto threads = [](const thread_set& each) {
        return json_text::object({{"cpus", each.where->cpus.list()}, {"threads", each.count}});
    };
    const bool knows_gpus = profile.binding != nullptr && profile.gpus.doubt.empty();
    json_text result = json_text::object(
        {{"rank", rank},
         {"node", job.node(own.node).name},
         {"cpus", own.binding != unknown ? job.cpu_sets[own.binding].list() : json_text()},
         {"threads", profile.thread_count},
         {"nearest_gpus", json_text::list(judged.nearest_gpus(rank), address)},
         {"variables", profile.context->variables},
         {"places", json_text::list(profile.threads, threads)},
         {"gpus", !knows_gpus ? json_text()
                              : json_text::list(
                                    profile.gpus.gpus,
                                    [&](const visible_gpu& each) { return address(each.device); })},
         {"memory_policy",
          json_text::object({{"mode", memory_mode_names[static_cast<std::size_t>(policy.mode)]},
                             {"nodes", policy.nodes},
                             {"allowed", policy.allowed}})}});
    if (const activity* observed = job.activity_of(rank))
        add_activity(result, *observed);
    return result;
}

} // namespace

std::string render_json(const analysis& judged, const report_options& options) {
    const placement& job = judged.job();
    const auto list_of = [&](const auto& values) {
        return json_text::list(values, [&](const auto& each) { return json_of(judged, each); });
    };
    json_text report = json_text::object({{"version", json_report_version},
                                          {"verdict", verdict_of(judged)},
                                          {"assumption", assumption_of(judged)},
                                          {"launcher", job.started_by->name()},
                                          {"rank_count", job.ranks.size()},
                                          {"findings", list_of(judged.findings())},
                                          {"nodes", list_of(judged.classes())},
                                          {"splits", list_of(splits_of(judged))},
                                          {"network", list_of(spread_over_network(job))}});
    if (options.split)
        report.add("groups", groups_by(judged, *options.split));
    if (options.every_rank) {
        std::vector<int> ranks(job.ranks.size());
        std::ranges::iota(ranks, 0);
        report.add("ranks", list_of(ranks));
    }
    return report.text() + "\n";
}

} // namespace hwsplit::opal
