// A rank that can use only GPUs that are farther than they need be.
#include "opal/diagnosis/rules.hpp"

#include "opal/device/locality.hpp"
#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

struct gpu_user {
    std::size_t local;
    device_list devices;
    remoteness distance;
};

// Of some devices, which are not none.
std::size_t nearest_of(const node_state& node, const footprint& cpus, const device_list& devices) {
    const hardware& machine = node.index.machine;
    return *std::ranges::min_element(devices, {}, [&](std::size_t device) {
        return std::pair(
            remoteness_of(cpus, *node.index.device_locality[device]),
            distance_between(machine.layout, cpus.cpus, machine.devices[device].local));
    });
}

std::string example_of(const node_state& node, const gpu_user& user) {
    const footprint& reach = *node.rank(user.local).reach;
    const std::size_t own = nearest_of(node, reach, user.devices);
    const std::size_t best = nearest_of(node, reach, node.job_gpus);
    const std::string start =
        std::format("{}: GPU {} is on {}", node.subject({user.local}), node.index.gpu_number(own),
                    node.numa_nodes_of(*node.index.device_locality[own]));
    if (node.remoteness_to(reach, {best}) == remoteness::same_numa_node)
        return std::format("{}; GPU {} is on yours.", start, node.index.gpu_number(best));
    return std::format("{}; you are on {}.", start, node.numa_nodes_of(reach));
}

// The plan leaves each rank as many cores as it has, since a narrower one is not clearly better.
local_ranks farther_than_planned(const node_state& node, const std::vector<gpu_user>& users) {
    const int gpus = std::max(node.gpus_per_rank, 1);
    const indexed_plan* best = &node.plan_for(node.cores_per_rank, gpus);
    if (best->ranks.size() < users.size())
        best = &node.plan_for(1, gpus);
    std::vector<remoteness> planned;
    planned.reserve(best->ranks.size());
    for (std::size_t rank = 0; rank < best->ranks.size(); ++rank)
        planned.push_back(node.remoteness_to(*best->bindings[rank], best->ranks[rank].gpus));
    std::ranges::sort(planned);
    planned.resize(users.size(), planned.back());

    int gain = 0;
    remoteness worst = remoteness::same_numa_node;
    for (std::size_t user = 0; user < users.size(); ++user) {
        gain += static_cast<int>(users[user].distance) - static_cast<int>(planned[user]);
        worst = std::max(worst, users[user].distance);
    }
    const remoteness tolerated = worst > planned.back() ? planned.back() : planned.front();
    local_ranks ranks;
    for (const gpu_user& user : users)
        if (gain > 0 && user.distance > tolerated)
            ranks.push_back(user.local);
    return ranks;
}

void note_doubt(const node_state& node, const local_ranks& judged_far, node_findings& found) {
    local_ranks ranks;
    for (const std::size_t local : node.known) {
        const rank_profile& rank = node.rank(local);
        const auto is_far = [&](const visible_gpu& gpu) {
            return node.remoteness_to(*rank.reach, {gpu.device}) != remoteness::same_numa_node;
        };
        if (!rank.gpus.doubt.empty() && std::ranges::any_of(rank.gpus.gpus, is_far) &&
            !std::ranges::binary_search(judged_far, local))
            ranks.push_back(local);
    }
    if (!ranks.empty())
        found.push_back({{finding_code::gpu_far, "cannot tell", false},
                         ranks,
                         std::format("hwsplit cannot tell which GPUs they have, because {}.",
                                     node.rank(ranks.front()).gpus.doubt),
                         replan::no,
                         "Run hwsplit in the job itself, with the GPUs' driver loaded and their "
                         "order set, or compare the PCI addresses that the program prints."});
}

} // namespace

void check_gpu_far(const node_state& node, node_findings& found) {
    std::vector<gpu_user> users;
    bool chosen = false;
    bool any_far = false;
    for (const std::size_t local : node.known) {
        const rank_profile& rank = node.rank(local);
        gpu_user user{local, rank.gpus.devices(), remoteness::same_numa_node};
        const bool sees_all = user.devices.size() == node.index.gpus.size();
        if (user.devices.empty() || (sees_all && !rank.gpus.doubt.empty()))
            continue;
        user.distance = node.remoteness_to(*rank.reach, user.devices);
        // A rank that is left to choose among all GPUs was not placed for any one of them.
        if (sees_all && user.devices.size() > 1 && user.distance == remoteness::same_package)
            user.distance = remoteness::same_numa_node;
        chosen = chosen || rank.gpus.chosen;
        any_far = any_far || user.distance != remoteness::same_numa_node;
        users.push_back(std::move(user));
    }

    const local_ranks far = any_far ? farther_than_planned(node, users) : local_ranks();
    if (!far.empty())
        found.push_back(
            {{finding_code::gpu_far, chosen ? "chosen" : "if used", chosen},
             far,
             std::format("{} {} of {} on the node copy to and from a GPU by a longer way than need "
                         "be{}.",
                         example_of(node, *std::ranges::find(users, far.front(), &gpu_user::local)),
                         far.size(), counted(node.alike.ranks.size(), "rank"),
                         chosen ? "" : ", if the program uses one"),
             replan::cpus_and_gpus});
    note_doubt(node, far, found);
}

} // namespace hwsplit::opal
