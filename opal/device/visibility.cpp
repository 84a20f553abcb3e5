#include "opal/device/visibility.hpp"

#include "opal/text/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace hwsplit::opal {
namespace {

enum class vendor { nvidia, amd, intel };

constexpr const char* cuda_list = "CUDA_VISIBLE_DEVICES";
constexpr const char* cuda_order = "CUDA_DEVICE_ORDER";
constexpr const char* rocr_list = "ROCR_VISIBLE_DEVICES";
constexpr const char* hip_list = "HIP_VISIBLE_DEVICES";
constexpr const char* level_zero_list = "ZE_AFFINITY_MASK";
constexpr const char* level_zero_order = "ZE_FLAT_DEVICE_HIERARCHY";

vendor vendor_of(const peripheral& gpu) {
    if (gpu.model.starts_with("1002"))
        return vendor::amd;
    return gpu.model.starts_with("8086") ? vendor::intel : vendor::nvidia;
}

// The Data Center GPU Max 1350 and 1550 have two.
std::size_t tiles_of(const peripheral& gpu) {
    constexpr std::array<std::string_view, 6> two{"8086:0b69", "8086:0bd0", "8086:0bd4",
                                                  "8086:0bd5", "8086:0bd6", "8086:0bd7"};
    return std::ranges::contains(two, gpu.model) ? 2 : 1;
}

std::optional<std::size_t> index_in(std::string_view entry, std::size_t count) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(entry.data(), entry.data() + entry.size(), index);
    if (error != std::errc() || end != entry.data() + entry.size() || index >= count)
        return std::nullopt;
    return index;
}

// As CUDA 13 was seen to read its list: the first entry decides between indexes and UUIDs, an entry
// of the other form ends the list, and whatever follows an index or a whole UUID is ignored.
std::vector<std::string> cuda_entries(std::string_view list) {
    constexpr std::size_t uuid_length = 40;
    const auto is_uuid = [](std::string_view entry) {
        return entry.starts_with("GPU-") || entry.starts_with("MIG-");
    };
    std::vector<std::string> entries;
    for (const std::string_view entry : split_at(list, ',')) {
        const std::string text(entry);
        char* end = nullptr;
        const auto index = static_cast<int>(std::strtol(text.c_str(), &end, 10));
        if (is_uuid(list) ? !is_uuid(entry) : end == text.c_str())
            break;
        const bool is_padded_start = trimmed(entry) != entry && trimmed(entry).size() < uuid_length;
        if (is_uuid(list) && is_padded_start)
            break;
        entries.push_back(is_uuid(list) ? std::string(trimmed(entry)) : std::to_string(index));
    }
    return entries;
}

bool is_cuda_order(std::string_view value) {
    return value == "PCI_BUS_ID" || value == "FASTEST_FIRST";
}

class runtime {
public:
    runtime(std::span<const peripheral> devices, const variable_map& variables,
            const gpu_access& access)
        : devices_(devices), variables_(variables), access_(access) {}

    gpu_visibility enumerate() {
        const std::vector<std::size_t> all = compute_gpus(devices_);
        if (all.empty())
            return {};
        open(all);
        switch (vendor_of(devices_[all.front()])) {
        case vendor::nvidia:
            apply_cuda();
            break;
        case vendor::amd:
            apply_rocm();
            break;
        case vendor::intel:
            apply_level_zero();
            break;
        }
        return std::move(seen_);
    }

private:
    std::optional<std::string_view> setting(const char* name) const {
        const auto found = variables_.find(name);
        return found != variables_.end() ? std::optional(trimmed(found->second)) : std::nullopt;
    }

    // A runtime numbers only the devices that it can open.
    void open(const std::vector<std::size_t>& all) {
        std::vector<std::size_t> opened;
        for (const std::string& address : access_.openable.value_or(std::vector<std::string>()))
            for (const std::size_t device : all)
                if (devices_[device].address == address)
                    opened.push_back(device);
        // A driver that lists only other devices says nothing of these.
        if (opened.empty() && !(access_.openable && access_.openable->empty()))
            opened = all;
        for (const std::size_t device : opened)
            seen_.gpus.push_back({device, std::to_string(seen_.gpus.size()),
                                  std::ranges::count(opened, device) > 1});
        seen_.chosen = seen_.devices().size() < all.size();
    }

    // Indexes and UUIDs, up to the first entry that names no device. Whether one came twice.
    bool filter(const char* name, const auto& entries) {
        std::vector<visible_gpu> kept;
        std::vector<std::size_t> taken;
        bool repeats = false;
        seen_.chosen = true;
        for (const std::string_view entry : entries) {
            std::optional<std::size_t> index = index_in(entry, seen_.gpus.size());
            const std::string uuid = folded(entry);
            const bool is_instance = uuid.starts_with("mig-");
            const bool is_uuid = is_instance || uuid.starts_with("gpu-");
            if (const auto known = access_.uuids.find(uuid); known != access_.uuids.end()) {
                for (std::size_t each = seen_.gpus.size(); each-- > 0;)
                    if (devices_[seen_.gpus[each].device].address == known->second)
                        index = each;
            } else if (is_uuid && (is_instance || !access_.openable)) {
                if (seen_.devices().size() != 1) {
                    seen_.doubt = std::string(name) + " has a UUID whose GPU is not recorded";
                    return false;
                }
                index = 0;
            }
            if (!index)
                break;
            // A GPU's own UUID names all of it, even after "MIG-".
            const bool is_part =
                is_instance && (uuid.contains('/') || !access_.uuids.contains(uuid));
            if (std::ranges::contains(taken, *index) && !is_part) {
                repeats = repeats || access_.uuids.contains(uuid) || !is_uuid;
                continue;
            }
            taken.push_back(*index);
            kept.push_back(seen_.gpus[*index]);
            kept.back().partial = kept.back().partial || is_part;
            if (is_uuid)
                kept.back().selector = entry;
        }
        seen_.gpus = std::move(kept);
        return repeats;
    }

    // By default CUDA puts the fastest first, and only equal models in PCI order. It refuses to
    // start with an order that it does not know, or with a GPU that is named twice.
    void apply_cuda() {
        const auto order = variables_.find(cuda_order);
        if (order != variables_.end() && !is_cuda_order(order->second))
            return seen_.gpus.clear();
        const bool pci_order = setting(cuda_order) == "PCI_BUS_ID";
        if (pci_order)
            seen_.order = {cuda_order, "PCI_BUS_ID"};
        const auto list = variables_.find(cuda_list);
        if (list == variables_.end())
            return;
        const std::vector<visible_gpu> all = seen_.gpus;
        const bool one_model = std::ranges::all_of(all, [&](const visible_gpu& each) {
            return devices_[each.device].model == devices_[all.front().device].model;
        });
        if (filter(cuda_list, cuda_entries(list->second)))
            return seen_.gpus.clear();
        const bool by_index = std::ranges::any_of(seen_.gpus, [&](const visible_gpu& each) {
            return index_in(each.selector, all.size()).has_value();
        });
        if (!pci_order && !one_model && by_index && seen_.gpus.size() < all.size()) {
            seen_.gpus = all;
            seen_.doubt = "CUDA numbers GPUs of different models by speed, unless "
                          "CUDA_DEVICE_ORDER is PCI_BUS_ID";
        }
    }

    // HIP counts among the devices that ROCr leaves it, and takes CUDA's variable for its own.
    void apply_rocm() {
        if (const auto list = setting(rocr_list))
            filter(rocr_list, entries_of(*list));
        for (const char* name : {hip_list, cuda_list})
            if (const auto list = setting(name); list && !list->empty() && seen_.doubt.empty()) {
                filter(name, entries_of(*list));
                return;
            }
    }

    // An entry is "card" or "card.tile", or else counts tiles. One that names nothing is skipped.
    std::vector<visible_gpu> masked(std::string_view mask, bool counts_tiles) const {
        std::vector<visible_gpu> roots;
        for (const visible_gpu& card : seen_.gpus) {
            const std::size_t parts = counts_tiles ? tiles_of(devices_[card.device]) : 1;
            for (std::size_t part = 0; part < parts; ++part)
                roots.push_back({card.device, std::to_string(roots.size()), parts > 1});
        }
        if (mask.empty())
            return roots;
        std::map<std::pair<std::size_t, std::size_t>, visible_gpu> kept;
        for (const std::string_view entry : entries_of(mask)) {
            const std::size_t dot = entry.find('.');
            const auto root = index_in(entry.substr(0, dot), roots.size());
            if (!root)
                continue;
            const std::size_t tiles = tiles_of(devices_[roots[*root].device]);
            if (dot == std::string_view::npos)
                kept.emplace(std::pair(*root, tiles), roots[*root]);
            else if (const auto tile = index_in(entry.substr(dot + 1), tiles);
                     tile && !counts_tiles)
                kept.emplace(std::pair(*root, *tile),
                             visible_gpu{roots[*root].device, std::string(entry), tiles > 1});
        }
        roots.clear();
        for (auto& [place, gpu] : kept)
            roots.push_back(std::move(gpu));
        return roots;
    }

    void apply_level_zero() {
        const std::string_view mask = setting(level_zero_list).value_or("");
        seen_.chosen = seen_.chosen || !mask.empty();
        if (const auto order = setting(level_zero_order); order && !order->empty()) {
            seen_.order = {level_zero_order, std::string(*order)};
            seen_.gpus = masked(mask, folded(*order) != "composite");
            return;
        }
        // Drivers counted cards until late 2023, and have counted tiles since.
        const gpu_visibility by_card{masked(mask, false), false, {}, {}};
        const gpu_visibility by_tile{masked(mask, true), false, {}, {}};
        if (mask.empty() || mask.contains('.')) {
            seen_.gpus = by_card.gpus;
            return;
        }
        seen_.gpus = by_tile.gpus;
        if (by_card.gpus.size() == by_tile.gpus.size() && by_card.devices() != by_tile.devices()) {
            seen_.gpus.append_range(by_card.gpus);
            seen_.doubt = "ZE_AFFINITY_MASK counts tiles or cards, by the driver's age, unless "
                          "ZE_FLAT_DEVICE_HIERARCHY is set";
        }
    }

    std::span<const peripheral> devices_;
    const variable_map& variables_;
    const gpu_access& access_;
    gpu_visibility seen_;
};

} // namespace

variable_map variables_where(bool (*wanted)(std::string_view name)) {
    variable_map found;
    for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
        const std::string_view setting = *variable;
        const std::size_t equals = setting.find('=');
        if (equals != std::string_view::npos && wanted(setting.substr(0, equals)))
            found.emplace(setting.substr(0, equals), setting.substr(equals + 1));
    }
    return found;
}

bool bears_on_gpus(std::string_view variable) {
    return variable.ends_with("_VISIBLE_DEVICES") || variable == cuda_order ||
           variable == level_zero_list || variable == level_zero_order;
}

bool may_hide_gpus_by_mistake(std::string_view variable, std::string_view value) {
    if (variable == cuda_order)
        return !is_cuda_order(value);
    constexpr std::array lists{cuda_list, rocr_list, hip_list, level_zero_list};
    // Slurm sets the last for a job without GPUs.
    constexpr std::array on_purpose{"", "-1", "none", "nodevfiles"};
    return std::ranges::contains(lists, variable) &&
           !std::ranges::contains(on_purpose, folded(value));
}

std::vector<std::string_view> entries_of(std::string_view list) {
    std::vector<std::string_view> entries = split_at(list, ',');
    std::ranges::transform(entries, entries.begin(), trimmed);
    return entries;
}

std::vector<std::size_t> compute_gpus(std::span<const peripheral> devices) {
    std::array<std::vector<std::size_t>, 3> by_vendor;
    std::vector<std::size_t> integrated;
    for (std::size_t device = 0; device < devices.size(); ++device) {
        if (!devices[device].is_gpu)
            continue;
        const vendor maker = vendor_of(devices[device]);
        const bool on_chip = maker == vendor::intel && devices[device].address == "0000:00:02.0";
        (on_chip ? integrated : by_vendor[static_cast<std::size_t>(maker)]).push_back(device);
    }
    const auto& most = *std::ranges::max_element(by_vendor, {}, &std::vector<std::size_t>::size);
    return most.empty() ? integrated : most;
}

std::vector<std::size_t> gpu_visibility::devices() const {
    std::vector<std::size_t> positions(gpus.size());
    std::ranges::transform(gpus, positions.begin(), &visible_gpu::device);
    std::ranges::sort(positions);
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    return positions;
}

gpu_visibility visible_gpus(std::span<const peripheral> devices, const variable_map& variables,
                            const gpu_access& access) {
    return runtime(devices, variables, access).enumerate();
}

variable_map without_doubt(variable_map variables) {
    if (!variables.contains(cuda_list))
        variables[cuda_order] = "PCI_BUS_ID";
    const auto mask = variables.find(level_zero_list);
    const bool names_tiles = mask != variables.end() && mask->second.contains('.');
    variables.try_emplace(level_zero_order, names_tiles ? "COMPOSITE" : "FLAT");
    return variables;
}

std::vector<variable_change> select_gpus(std::span<const peripheral> devices,
                                         const gpu_visibility& visible,
                                         std::span<const std::size_t> wanted) {
    std::string list;
    for (const std::size_t device : wanted)
        for (const visible_gpu& each : visible.gpus)
            if (each.device == device)
                list.append(list.empty() ? "" : ",").append(each.selector);
    if (list.empty() || !visible.doubt.empty())
        return {};

    const vendor maker = vendor_of(devices[wanted.front()]);
    if (maker == vendor::amd)
        return {{rocr_list, list}, {hip_list, std::nullopt}, {cuda_list, std::nullopt}};
    std::vector<variable_change> changes{
        {maker == vendor::nvidia ? cuda_list : level_zero_list, list}};
    if (visible.order)
        changes.push_back(*visible.order);
    return changes;
}

} // namespace hwsplit::opal
