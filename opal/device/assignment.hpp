// Gives each rank of a node one of the devices that it can see.
#pragma once

#include "opal/device/locality.hpp"

#include <span>
#include <vector>

namespace hwsplit::opal {

// The most devices in one rank's list, and on one node.
inline constexpr std::size_t device_limit = 512;

struct candidate {
    device name;
    distance away = distance::far;
};

struct applicant {
    // Of its binding; `cpu_limit` if that is unknown.
    int lowest_cpu = cpu_limit;
    std::vector<candidate> candidates;
};

// Both are -1 for a rank that sees no device.
struct allotment {
    // In the rank's own list.
    int position = -1;
    // The same for all ranks that got one device.
    int device = -1;
};

// Throws std::invalid_argument past the limit.
void require_device_count(std::size_t count);

applicant apply_for(std::span<const device> visible, const cpu_set& binding,
                    const device_map& localities);

// The applicants are one node's, in order of rank.
std::vector<allotment> assign_devices(std::span<const applicant> applicants);

} // namespace hwsplit::opal
