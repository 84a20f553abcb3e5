// Gives each rank of a node one of the devices that it can see.
#pragma once

#include "opal/device/locality.hpp"

#include <span>
#include <vector>

namespace hwsplit::opal {

// The most devices in one rank's list, and on one node.
inline constexpr std::size_t device_limit = 512;

struct visible_device {
    device name;
    // As distance_between gives it.
    int distance = 0;
};

struct rank_devices {
    // Of its binding; `cpu_limit` if that is unknown.
    int lowest_cpu = cpu_limit;
    std::vector<visible_device> visible;
};

// The numbers are -1 for a rank that sees no device.
struct assigned_device {
    // In the rank's own list.
    int position = -1;
    // The same for all ranks that got one device.
    int device = -1;
    // The rank is bound within its local CPUs.
    bool is_near = false;
};

// Throws std::invalid_argument past the limit.
void require_device_count(std::size_t count);

// The binding is empty, or the map null, if it is unknown. All devices are then equally far.
rank_devices measure_devices(std::span<const device> visible, const cpu_set& binding,
                             const device_map* localities);

// For one node's ranks, in order.
std::vector<assigned_device> assign_devices(std::span<const rank_devices> ranks);

} // namespace hwsplit::opal
