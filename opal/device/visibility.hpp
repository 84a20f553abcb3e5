// Which GPUs a process can use, as CUDA, ROCm and Level Zero work it out.
#pragma once

#include "opal/device/pci.hpp"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace hwsplit::opal {

using variable_map = std::map<std::string, std::string>;

// The variables of this process whose names `wanted` accepts.
variable_map variables_where(bool (*wanted)(std::string_view name));
bool bears_on_gpus(std::string_view variable);
bool may_hide_gpus_by_mistake(std::string_view variable, std::string_view value);

// What the drivers tell one process, and the PCI tree does not.
struct gpu_access {
    // The addresses of the GPUs that its cgroup lets it open, in the order in which the driver
    // numbers them. A partitioned GPU appears once for each part. None if no driver tells.
    std::optional<std::vector<std::string>> openable;
    // The address for each UUID, in lower case, as the process's variables spell it.
    std::map<std::string, std::string> uuids;

    auto operator<=>(const gpu_access&) const = default;
};

// Reads /proc, /sys and /dev below `root`, and starts no GPU runtime.
gpu_access read_gpu_access(const variable_map& variables, const std::string& root = "");

// The positions in `devices` of the GPUs that programs compute on: a GPU's number is its place in
// this list. They are those of the vendor with the most, without integrated graphics.
std::vector<std::size_t> compute_gpus(std::span<const peripheral> devices);

struct visible_gpu {
    // A position in the node's devices.
    std::size_t device;
    // What names it, or its tile, in the vendor's variable: "2", "1.0" or a UUID.
    std::string selector;
    // Whether it is only a tile or a partition of the device.
    bool partial = false;
};

// A variable to set, or without a value, to unset.
struct variable_change {
    std::string name;
    std::optional<std::string> value;
};

struct gpu_visibility {
    // By the index that the program sees. If there is `doubt`, all that it may have instead.
    std::vector<visible_gpu> gpus;
    // Whether a variable or the cgroup chose them.
    bool chosen = false;
    // Why the data cannot tell, to follow "because".
    std::string doubt;
    // The order of the devices that the selectors count in, if a variable gave it.
    std::optional<variable_change> order;

    // The positions of `gpus` in the node's devices, rising, each once.
    std::vector<std::size_t> devices() const;
};

gpu_visibility visible_gpus(std::span<const peripheral> devices, const variable_map& variables,
                            const gpu_access& access);

// The variables, with an explicit order of devices wherever that changes no variable's meaning.
variable_map without_doubt(variable_map variables);

// What leaves a process just the `wanted` positions of `devices`, in that order, of those that
// `visible` has. Nothing if `visible` has doubt.
std::vector<variable_change> select_gpus(std::span<const peripheral> devices,
                                         const gpu_visibility& visible,
                                         std::span<const std::size_t> wanted);

// The entries of a list such as "0, 2", trimmed.
std::vector<std::string_view> entries_of(std::string_view list);

} // namespace hwsplit::opal
