// Which network resource parts a job's ranks into the fewest groups. A rack may hold several
// switches or a switch several racks, so no fixed order of the types would do.
#pragma once

#include "opal/grouping/location.hpp"

namespace hwsplit::opal {

// That of several ranks is the bitwise OR of theirs.
class network_census {
public:
    explicit network_census(const location& where) noexcept;

    // None if all ranks are in the same instances.
    std::optional<resource> widest_parting() const noexcept;

private:
    struct level {
        // The ids differ if some bit is set in both.
        std::uint64_t ones;
        std::uint64_t zeros;
        // A bit for each id. Ids may share one, so the count of instances is an estimate.
        std::array<std::uint64_t, 64> seen;
    };
    std::array<level, network_resource_count> levels_{};
};

} // namespace hwsplit::opal
