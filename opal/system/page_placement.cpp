#include "opal/system/page_placement.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>

namespace hwsplit::opal {

// Not hwloc_set_area_membind, which needs a topology that hwloc has loaded in this process.
void clear_on_numa_node(std::span<std::byte> memory, unsigned os_index) noexcept {
    constexpr std::size_t word_bits = sizeof(unsigned long) * CHAR_BIT;
    // The kernel's limit on NUMA nodes.
    constexpr std::size_t node_limit = 1024;
    if (os_index >= node_limit)
        return;
    std::array<unsigned long, node_limit / word_bits> nodes{};
    nodes[os_index / word_bits] = 1UL << os_index % word_bits;

    const auto address = reinterpret_cast<std::uintptr_t>(memory.data());
    const std::uintptr_t start = address - address % static_cast<unsigned>(getpagesize());
    const std::size_t length = address - start + memory.size();
    syscall(SYS_mbind, start, length, MPOL_PREFERRED, nodes.data(), node_limit + 1, MPOL_MF_MOVE);
    std::ranges::fill(memory, std::byte{});
    // The MPI may have taken the memory from the heap, where the policy would outlive it.
    syscall(SYS_mbind, start, length, MPOL_DEFAULT, nullptr, 0UL, 0U);
}

} // namespace hwsplit::opal
