#include "ompi/communicator/limits.hpp"

namespace hwsplit::ompi {

// Weak, so that a library can be linked in which a few ranks do what a million would.
[[gnu::weak]] scale_limits limits() noexcept {
    return {gather_limit, 31};
}

} // namespace hwsplit::ompi
