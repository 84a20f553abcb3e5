// The values worth trying for the free entries of `dims`.
#pragma once

#include "opal/cart/grid.hpp"

#include <vector>

namespace hwsplit::opal::cart {

// At most `wanted` grids of `cells`, in which a rank's share of the mesh has the least surface, or
// up to a quarter more. The least comes first; of equals, the one that MPI_Dims_create would write.
std::vector<point> compact_dims(const grid_request& request, int cells, std::size_t wanted);

} // namespace hwsplit::opal::cart
