// Where a call changes its method. They must be the same on all ranks, so no variable sets them.
#pragma once

namespace hwsplit::ompi {

// docs/performance.md has the measurements behind it.
inline constexpr int gather_limit = 256;

struct scale_limits {
    // A larger parent's records are reduced, and not gathered. At most `gather_limit`.
    int gathered_ranks;
    int color_bits;
};

scale_limits limits() noexcept;

} // namespace hwsplit::ompi
