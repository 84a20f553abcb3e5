// Linked into a copy of libhwsplit, this makes every parent a large one, whose ids share colors.
#include "ompi/communicator/limits.hpp"

hwsplit::ompi::scale_limits hwsplit::ompi::limits() noexcept {
    return {0, 2};
}
