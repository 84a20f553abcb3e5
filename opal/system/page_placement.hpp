#pragma once

#include <cstddef>
#include <span>

namespace hwsplit::opal {

// Clears the memory, so that its pages exist, on the NUMA node that the kernel numbers so. Where
// that is full or forbidden, or the kernel has no memory policy, they lie where they otherwise
// would.
void clear_on_numa_node(std::span<std::byte> memory, unsigned os_index) noexcept;

} // namespace hwsplit::opal
