// What the kernel's GPU drivers tell a process.
#include "opal/device/visibility.hpp"

#include "opal/system/kernel_file.hpp"
#include "opal/text/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

namespace hwsplit::opal {
namespace {

namespace fs = std::filesystem;

struct driver_gpu {
    std::string address;
    std::string uuid;
    // Below /dev.
    std::string device_file;
};

// Shorter names first, so that numbers rise.
std::vector<fs::path> entries_in(const fs::path& directory) {
    std::error_code absent;
    std::vector<fs::path> entries(fs::directory_iterator(directory, absent), {});
    std::ranges::sort(entries, {}, [](const fs::path& entry) {
        return std::pair(entry.native().size(), entry.native());
    });
    return entries;
}

// A file with a name, a separator and a value on each line.
variable_map fields_in(const fs::path& path, char separator) {
    variable_map fields;
    const std::string text = kernel_file(path);
    for (const std::string_view line : split_at(text, '\n'))
        if (const std::size_t end = line.find(separator); end != line.npos)
            fields[std::string(line.substr(0, end))] = trimmed(line.substr(end + 1));
    return fields;
}

std::optional<std::vector<driver_gpu>> nvidia_gpus(const std::string& root) {
    // Without the control file, the runtime has yet to create the device files.
    if (access((root + "/dev/nvidiactl").c_str(), F_OK) != 0)
        return std::nullopt;
    std::vector<driver_gpu> gpus;
    for (const fs::path& entry : entries_in(root + "/proc/driver/nvidia/gpus")) {
        variable_map fields = fields_in(entry / "information", ':');
        gpus.push_back({folded(entry.filename().native()), folded(fields["GPU UUID"]),
                        "nvidia" + fields["Device Minor"]});
    }
    return gpus.empty() ? std::nullopt : std::optional(gpus);
}

// ROCm numbers GPUs as the kernel's KFD does, which need not be by address.
std::optional<std::vector<driver_gpu>> amd_gpus(const std::string& root) {
    const auto nodes = entries_in(root + "/sys/class/kfd/kfd/topology/nodes");
    std::vector<driver_gpu> gpus;
    for (const fs::path& node : nodes) {
        // The cgroup makes the file of a forbidden GPU unreadable.
        variable_map fields = fields_in(node / "properties", ' ');
        const auto number = [&](const char* name) {
            return std::strtoull(fields[name].c_str(), nullptr, 10);
        };
        if (number("simd_count") == 0)
            continue;
        // The partitions of one GPU differ in the bits of the PCI function.
        std::array<char, 48> address{};
        std::array<char, 24> uuid{};
        std::snprintf(address.data(), address.size(), "%04llx:%02llx:%02llx.0", number("domain"),
                      number("location_id") >> 8, number("location_id") >> 3 & 0x1f);
        std::snprintf(uuid.data(), uuid.size(), "gpu-%016llx", number("unique_id"));
        gpus.push_back({address.data(), uuid.data(), "dri/renderD" + fields["drm_render_minor"]});
    }
    return nodes.empty() ? std::nullopt : std::optional(gpus);
}

std::optional<std::vector<driver_gpu>> intel_gpus(const std::string& root) {
    std::vector<driver_gpu> gpus;
    for (const fs::path& entry : entries_in(root + "/sys/class/drm")) {
        const std::string name = entry.filename();
        std::error_code no_link;
        if (name.starts_with("renderD") &&
            trimmed(kernel_file(entry / "device/vendor")) == "0x8086")
            gpus.push_back(
                {fs::read_symlink(entry / "device", no_link).filename(), "", "dri/" + name});
    }
    std::ranges::sort(gpus, {}, &driver_gpu::address);
    return gpus.empty() ? std::nullopt : std::optional(gpus);
}

// The digits of "gpu-uuid", "mig-uuid", or an older MIG instance's "mig-gpu-uuid/1/0".
std::string digits_of(std::string_view uuid) {
    for (const std::string_view prefix : {"mig-", "gpu-"})
        uuid.remove_prefix(uuid.starts_with(prefix) ? prefix.size() : 0);
    std::string digits(uuid.substr(0, uuid.find('/')));
    std::erase(digits, '-');
    return digits;
}

// Any unique start of a UUID will do, and what follows a whole one is ignored.
void resolve_uuids(const variable_map& variables, std::span<const driver_gpu> gpus,
                   gpu_access& result) {
    for (const auto& [name, list] : variables)
        for (const std::string_view entry : entries_of(list)) {
            const std::string typed = folded(entry);
            const std::string start = digits_of(typed);
            const auto matches = [&](const driver_gpu& gpu) {
                const std::string whole = digits_of(gpu.uuid);
                return !whole.empty() && whole.starts_with(start.substr(0, whole.size()));
            };
            const bool is_uuid = typed.starts_with("gpu-") || typed.starts_with("mig-");
            if (is_uuid && !start.empty() && std::ranges::count_if(gpus, matches) == 1)
                result.uuids[typed] = std::ranges::find_if(gpus, matches)->address;
        }
}

} // namespace

gpu_access read_gpu_access(const variable_map& variables, const std::string& root) {
    gpu_access result;
    for (const auto& gpus : {nvidia_gpus(root), amd_gpus(root), intel_gpus(root)}) {
        if (!gpus)
            continue;
        if (!result.openable)
            result.openable.emplace();
        // The device cgroup answers access() as it would open(), which can take a second.
        for (const driver_gpu& gpu : *gpus)
            if (access((root + "/dev/" + gpu.device_file).c_str(), R_OK | W_OK) == 0)
                result.openable->push_back(gpu.address);
        resolve_uuids(variables, *gpus, result);
    }
    return result;
}

} // namespace hwsplit::opal
