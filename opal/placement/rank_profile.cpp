#include "opal/placement/rank_profile.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

thread_sets sets_of(const std::vector<thread_group>& groups, footprint_table& footprints) {
    thread_sets sets;
    for (const auto& [cpus, count] : groups)
        if (const footprint& where = footprints.of(cpus); !where.cpus.empty())
            sets.push_back({&where, count});
    return sets;
}

const footprint& union_of(const thread_sets& sets, footprint_table& footprints) {
    cpu_set cpus;
    for (const thread_set& each : sets)
        cpus |= each.where->cpus;
    return footprints.of(cpus);
}

// In an order that does not depend on which thread came first.
std::vector<thread_group> groups_of(const std::vector<const thread_record*>& workers) {
    std::map<std::string, thread_group> by_cpus;
    for (const thread_record* each : workers)
        ++by_cpus.try_emplace(each->cpus.list(), thread_group{each->cpus, 0}).first->second.count;
    std::vector<thread_group> groups;
    groups.reserve(by_cpus.size());
    for (auto& [list, group] : by_cpus)
        groups.push_back(std::move(group));
    return groups;
}

} // namespace

machine_index::machine_index(const hardware& node)
    : machine(node), footprints(node.layout), gpus(compute_gpus(node.devices)) {
    for (const peripheral& each : node.devices)
        device_locality.push_back(&footprints.of(each.local));
    for (const memory_node& each : node.memory_nodes)
        memory_locality[each.number] = &footprints.of(each.local);

    // HBM has the same CPUs as the ordinary memory, and a higher number.
    const auto numa_nodes = node.layout.instances(resource::numa_node);
    numa_numbers.assign(numa_nodes.size(), -1);
    for (const auto& [number, local] : memory_locality)
        if (local->numa_nodes.size() == 1 && numa_numbers[local->numa_nodes.front()] < 0)
            numa_numbers[local->numa_nodes.front()] = number;
    if (std::ranges::contains(numa_numbers, -1))
        for (std::size_t position = 0; position < numa_numbers.size(); ++position)
            numa_numbers[position] = static_cast<int>(position);
}

int machine_index::gpu_number(std::size_t device) const {
    return static_cast<int>(std::ranges::lower_bound(gpus, device) - gpus.begin());
}

remoteness nearest_memory(const machine_index& index, const footprint& cpus) {
    remoteness nearest = remoteness::other_package;
    for (const memory_node& each : index.machine.memory_nodes)
        if (each.has_memory && nearest != remoteness::same_numa_node)
            nearest =
                std::min(nearest, remoteness_of(cpus, *index.memory_locality.at(each.number)));
    return nearest;
}

bool is_far_memory(const machine_index& index, const footprint& cpus, int memory_node) {
    const auto local = index.memory_locality.find(memory_node);
    return local != index.memory_locality.end() &&
           remoteness_of(cpus, *local->second) > nearest_memory(index, cpus);
}

machine_index* profile_table::index_of(entry node) {
    const hardware* machine = job_.hardware_of(node);
    return machine != nullptr
               ? &machines_.try_emplace(job_.node(node).hardware, *machine).first->second
               : nullptr;
}

const rank_profile& profile_table::of(int rank, bool renumbered) {
    const placed_rank& own = job_.rank(rank);
    const std::array<entry, 6> key{own.binding,  job_.node(own.node).hardware,
                                   own.allowed,  own.context,
                                   own.activity, renumbered ? 1 : 0};
    auto known = profiles_.find(key);
    if (known == profiles_.end()) {
        known = profiles_.emplace(key, work_out(rank, renumbered)).first;
        known->second.signature = signature_of(known->second, rank);
    }
    return known->second;
}

rank_profile profile_table::work_out(int rank, bool renumbered) {
    const placed_rank& own = job_.rank(rank);
    rank_profile profile;
    profile.context = &job_.contexts[own.context];
    profile.instances.fill(-1);
    profile.instances[opal::index_of(resource::machine)] = 0;
    if (const auto count =
            job_.threads ? job_.threads : openmp_thread_count(profile.context->variables)) {
        profile.thread_count = *count;
        profile.source = thread_source::stated;
    }
    machine_index* index = index_of(own.node);
    if (index == nullptr || own.binding == unknown)
        return profile;

    cpu_set cpus = job_.cpu_sets[own.binding];
    for (const resource type : node_resources.subspan(1))
        if (const instance* holder = index->machine.layout.enclosing(type, cpus))
            profile.instances[opal::index_of(type)] = holder->id;
    if (own.allowed != unknown)
        cpus &= job_.cpu_sets[own.allowed];
    if (!cpus.intersects(index->machine.layout.cpus()))
        return profile;
    profile.binding = profile.reach = &index->footprints.of(cpus);
    add_threads(profile, rank, *index);

    const auto& devices = index->machine.devices;
    profile.gpus = visible_gpus(devices, profile.context->variables, profile.context->gpus);
    if (renumbered && profile.gpus.chosen && !profile.gpus.gpus.empty()) {
        profile.gpus = visible_gpus(devices, {}, {});
        profile.gpus.chosen = true;
        profile.gpus.doubt = "a cgroup may give each rank GPUs of its own, numbered from 0, and "
                             "which devices it can open is not recorded";
    }
    if (const activity* observed = job_.activity_of(rank))
        for (const auto& [node, bytes] : observed->memory) {
            profile.bytes += bytes;
            profile.far_bytes += is_far_memory(*index, *profile.reach, node) ? bytes : 0;
        }
    return profile;
}

void profile_table::add_threads(rank_profile& profile, int rank, machine_index& index) const {
    const entry allowed = job_.rank(rank).allowed;
    const auto predict = [&](int count, openmp_runtime runtime) {
        cpu_set limit = allowed != unknown ? job_.cpu_sets[allowed] : profile.binding->cpus;
        return predict_team(index.machine.layout, profile.binding->cpus,
                            limit &= index.machine.layout.cpus(), profile.context->variables, count,
                            runtime);
    };
    const openmp_team team = predict(profile.thread_count, openmp_runtime::llvm);
    profile.pinned_by = team.pinned_by;
    profile.names_cpus = team.names_cpus;

    // Before its first parallel region, an OpenMP program is best judged by its variables.
    if (const activity* observed = job_.threads ? nullptr : job_.activity_of(rank)) {
        const auto workers = concurrent_workers(*observed);
        profile.threads = sets_of(groups_of(workers), index.footprints);
        if (!profile.threads.empty() && (workers.size() > 1 || !observed->may_start_threads)) {
            profile.thread_count = static_cast<int>(workers.size());
            profile.source = thread_source::observed;
            profile.reach = &union_of(profile.threads, index.footprints);
            return;
        }
    }

    profile.threads = sets_of(team.threads, index.footprints);
    if (profile.source == thread_source::assumed)
        profile.default_threads = sets_of(
            predict(profile.binding->cpus.size(), openmp_runtime::llvm).threads, index.footprints);
    else if (!team.pinned_by.empty())
        profile.gcc_threads =
            sets_of(predict(profile.thread_count, openmp_runtime::gcc).threads, index.footprints);
    if (team.names_cpus)
        profile.reach = &union_of(profile.threads, index.footprints);
}

int profile_table::signature_of(const rank_profile& profile, int rank) {
    std::string text = std::to_string(job_.rank(rank).binding) + " " +
                       std::to_string(profile.thread_count) + (profile.has_far_memory() ? "!" : "");
    if (profile.binding != nullptr) {
        const machine_index& index = *index_of(job_.rank(rank).node);
        text += " " + profile.binding->cpus.list();
        for (const auto& [where, count] : profile.threads)
            text += " " + where->cpus.list() + "x" + std::to_string(count);
        // A UUID differs from node to node, where a tile's index does not.
        for (const visible_gpu& each : profile.gpus.gpus)
            text += " g" + std::to_string(index.gpu_number(each.device)) +
                    (each.partial && each.selector.size() < 8 ? "/" + each.selector : "");
        text += profile.gpus.doubt;
    }
    return signatures_.try_emplace({std::move(text), profile.context->memory}, signatures_.size())
        .first->second;
}

} // namespace hwsplit::opal
