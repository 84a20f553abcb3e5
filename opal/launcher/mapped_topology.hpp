// A topology that another of the user's processes wrote with hwloc_shmem_topology_write.
#pragma once

#include <hwloc.h>

#include <string>

namespace hwsplit::opal {

// Not hwloc_shmem_topology_adopt, which first loads every hwloc plugin and their libraries, and so
// takes longer than many a discovery. Without that, the topology serves only to walk its objects.
class mapped_topology {
public:
    explicit mapped_topology(const std::string& path);
    mapped_topology(const mapped_topology&) = delete;
    mapped_topology& operator=(const mapped_topology&) = delete;
    ~mapped_topology();

    // Null if the file is missing, another user's or another hwloc's, or if its address is taken.
    hwloc_topology_t get() const { return handle_; }

private:
    void* start_ = nullptr;
    std::size_t length_ = 0;
    hwloc_topology_t handle_ = nullptr;
};

} // namespace hwsplit::opal
