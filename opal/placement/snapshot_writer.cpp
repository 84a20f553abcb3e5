#include "opal/placement/snapshot.hpp"

#include "opal/text/json.hpp"

namespace hwsplit::opal {
namespace {

json_text json_of(const hardware& machine) {
    json_text resources = json_text::object({});
    std::vector<int> efficiencies;
    for (const resource type : node_resources) {
        // By visible CPUs, as a reader will order them, so that equal hardware is equal text.
        std::map<int, const instance*> sorted;
        for (const instance& each : machine.layout.instances(type))
            sorted.emplace(each.cpus.first(), &each);
        if (!sorted.empty())
            resources.add(name_of(type), json_text::list(sorted, [](const auto& each) {
                              return each.second->cpus.list();
                          }));
        if (type == resource::cpu_kind)
            for (const auto& [first, kind] : sorted)
                efficiencies.push_back(kind->efficiency);
    }
    const auto device = [](const peripheral& each) {
        return json_text::object({{"kind", each.is_gpu ? "gpu" : "network"},
                                  {"address", each.address},
                                  {"model", each.model},
                                  {"cpus", each.local.list()}});
    };
    const auto memory = [](const memory_node& each) {
        return json_text::object({{"number", each.number},
                                  {"cpus", each.local.list()},
                                  {"has_memory", each.has_memory}});
    };
    return json_text::object({{"resources", resources},
                              {"efficiencies", efficiencies},
                              {"devices", json_text::list(machine.devices, device)},
                              {"memory_nodes", json_text::list(machine.memory_nodes, memory)}});
}

json_text json_of(const placed_node& node) {
    return json_text::object(
        {{"name", node.name}, {"topology", node.hardware}, {"memory", node.memory}});
}

json_text json_of(const rank_context& context) {
    json_text result =
        json_text::object({{"variables", context.variables}, {"problem", context.problem}});
    if (context.gpus != gpu_access())
        result.add("gpus", json_text::object({{"openable", context.gpus.openable},
                                              {"uuids", context.gpus.uuids}}));
    if (const memory_policy& policy = context.memory; policy != memory_policy())
        result.add(
            "memory",
            json_text::object({{"mode", memory_mode_names[static_cast<std::size_t>(policy.mode)]},
                               {"nodes", policy.nodes},
                               {"allowed", policy.allowed}}));
    return result;
}

json_text json_of(const network_location& where) {
    json_text result = json_text::object({});
    for (const resource type : network_resources)
        if (!where.path(type).empty())
            result.add(name_of(type), where.path(type));
    return result;
}

// Lists, since names for their fields would be most of a large snapshot.
json_text json_of(const activity& observed) {
    const auto thread = [](const thread_record& each) {
        return std::vector<json_text>{each.name,
                                      each.cpus.list(),
                                      each.cpu_time,
                                      each.wait_time,
                                      each.voluntary_switches,
                                      each.involuntary_switches,
                                      each.started,
                                      each.ended,
                                      each.ready,
                                      each.main_thread_time};
    };
    const auto memory = [](const auto& each) {
        return std::vector<json_text>{each.first, each.second};
    };
    return json_text::object({{"time", observed.time},
                              {"may_start_threads", observed.may_start_threads},
                              {"threads", json_text::list(observed.threads, thread)},
                              {"memory", json_text::list(observed.memory, memory)}});
}

template <class Value>
json_text list_of(const std::vector<Value>& values) {
    return json_text::list(values, [](const Value& each) { return json_of(each); });
}

} // namespace

std::string describe(const hardware& machine) {
    return json_of(machine).text();
}

std::string write_snapshot(const placement& job) {
    json_text ranks = json_text::object({});
    for (const auto& [name, member] : rank_columns)
        ranks.add(name, json_text::list(job.ranks, member));
    return json_text::object({{"format", snapshot_format},
                              {"version", snapshot_version},
                              {"launcher", job.started_by->name()},
                              {"threads", job.threads},
                              {"topologies", list_of(job.machines)},
                              {"nodes", list_of(job.nodes)},
                              {"cpu_sets", json_text::list(job.cpu_sets.values(), &cpu_set::list)},
                              {"contexts", list_of(job.contexts.values())},
                              {"networks", list_of(job.networks.values())},
                              {"activities", list_of(job.activities)},
                              {"ranks", ranks}})
               .text() +
           "\n";
}

} // namespace hwsplit::opal
