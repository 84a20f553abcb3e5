#include "opal/launcher/mapped_topology.hpp"

#include "opal/system/descriptor.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdint>

namespace hwsplit::opal {
namespace {

// How hwloc starts the file, in version 1. The topology's pointers hold at this address alone.
struct preamble {
    std::uint32_t version;
    std::uint32_t topology_offset;
    std::uint64_t address;
    std::uint64_t length;
};

} // namespace

mapped_topology::mapped_topology(const std::string& path) {
    const descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    preamble head{};
    // The pointers in it are followed unchecked, so nobody else may have written them.
    if (!file || fstat(file.get(), &status) != 0 || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        return;
    if (read(file.get(), &head, sizeof head) != sizeof head || head.version != 1 ||
        head.topology_offset != sizeof head ||
        head.length != static_cast<std::uint64_t>(status.st_size))
        return;

    void* const wanted = reinterpret_cast<void*>(head.address);
    void* const start = mmap(wanted, head.length, PROT_READ, MAP_SHARED, file.get(), 0);
    if (start == MAP_FAILED)
        return;
    start_ = start;
    length_ = head.length;
    auto* const handle = reinterpret_cast<hwloc_topology_t>(static_cast<preamble*>(start) + 1);
    if (start == wanted && hwloc_topology_abi_check(handle) == 0)
        handle_ = handle;
}

mapped_topology::~mapped_topology() {
    if (start_ != nullptr)
        munmap(start_, length_);
}

} // namespace hwsplit::opal
