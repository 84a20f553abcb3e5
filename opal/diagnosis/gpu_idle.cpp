// GPUs of the job that may go unused.
#include "opal/diagnosis/rules.hpp"

#include "opal/text/folding.hpp"
#include "opal/text/format.hpp"
#include "opal/text/text.hpp"

#include <algorithm>

namespace hwsplit::opal {
namespace {

std::string settings_that_name_gpus(const rank_context& context) {
    std::string settings;
    for (const auto& [name, value] : context.variables)
        if (may_hide_gpus_by_mistake(name, value))
            settings += std::format("{}{}={}", settings.empty() ? "" : " ", name, value);
    return abridged(printable(settings), 100);
}

void note_no_gpu(const node_state& node, node_findings& found) {
    local_ranks ranks;
    for (const std::size_t local : node.known)
        if (node.rank(local).gpus.gpus.empty() &&
            !settings_that_name_gpus(*node.rank(local).context).empty())
            ranks.push_back(local);
    if (!ranks.empty())
        found.push_back(
            {{finding_code::gpu_idle, "no GPU", false},
             ranks,
             std::format("{} can use no GPU of the node's {}, with {}.",
                         node.subject({ranks.front()}), node.index.gpus.size(),
                         settings_that_name_gpus(*node.rank(ranks.front()).context)),
             replan::no,
             "List each GPU once, in one variable, by its index from 0 among those that the cgroup "
             "allows. CUDA_DEVICE_ORDER, if it is set, must be PCI_BUS_ID or FASTEST_FIRST."});
}

void note_sharing(const node_state& node, node_findings& found) {
    std::map<std::pair<std::size_t, std::string>, local_ranks> users;
    std::set<std::size_t> idle(node.job_gpus.begin(), node.job_gpus.end());
    for (const std::size_t local : node.known)
        for (const visible_gpu& gpu : node.rank(local).gpus.gpus) {
            idle.erase(gpu.device);
            if (node.rank(local).gpus.doubt.empty() && node.rank(local).gpus.gpus.size() == 1)
                users[{gpu.device, gpu.partial ? gpu.selector : ""}].push_back(local);
        }
    std::erase_if(users, [](const auto& each) { return each.second.size() < 2; });
    if (users.empty() || idle.empty())
        return;
    local_ranks ranks;
    for (const auto& [gpu, sharing] : users)
        ranks.append_range(sharing);
    std::ranges::sort(ranks);
    std::vector<int> numbers;
    numbers.reserve(idle.size());
    for (const std::size_t device : idle)
        numbers.push_back(node.index.gpu_number(device));
    found.push_back({{finding_code::gpu_idle, "shared", false},
                     ranks,
                     std::format("{} share GPU {}, while no rank can use GPU{} {}.",
                                 node.subject(users.begin()->second),
                                 node.index.gpu_number(users.begin()->first.first),
                                 idle.size() > 1 ? "s" : "", fold_numbers(numbers)),
                     replan::cpus_and_gpus});
}

} // namespace

void check_gpu_idle(const node_state& node, node_findings& found) {
    if (node.index.gpus.empty())
        return;
    note_no_gpu(node, found);
    note_sharing(node, found);
    const auto sees_all = [&](std::size_t local) {
        return node.rank(local).gpus.doubt.empty() &&
               node.rank(local).gpus.devices() == node.job_gpus;
    };
    if (node.known.size() > 1 && node.job_gpus.size() > 1 &&
        std::ranges::all_of(node.known, sees_all))
        found.push_back(
            {{finding_code::gpu_idle, "all see all", false},
             node.known,
             std::format("Each sees all {} GPUs, so unless the program picks one for each "
                         "rank, all use the first.",
                         node.job_gpus.size()),
             replan::no,
             "Pick with hwsplit_device_assign, or start the program with hwsplit bind."});
}

} // namespace hwsplit::opal
