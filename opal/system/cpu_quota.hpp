// The limits that cgroups put on this process's CPU time, as a container's --cpus does.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace hwsplit::opal {

// The device and inode of a cgroup's directory. Its path differs from one container to the next.
struct cgroup_id {
    std::uint64_t device;
    std::uint64_t inode;

    auto operator<=>(const cgroup_id&) const = default;
};

struct cpu_quota {
    cgroup_id cgroup;
    double cpus;
};

// Those of the process's cgroup and of the visible ones above it, in cgroup v1 or v2.
std::vector<cpu_quota> cpu_quotas(const std::string& process_directory = "/proc/self");

} // namespace hwsplit::opal
