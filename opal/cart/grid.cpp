#include "opal/cart/grid.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>

namespace hwsplit::opal::cart {
namespace {

// Within these, no area or sum of areas overflows or underflows, in any number of dimensions.
constexpr double smallest_mesh = 1e-18;
constexpr double largest_mesh = 1e18;

std::string entry(const char* array, int axis) {
    return array + ("[" + std::to_string(axis) + "]");
}

bool clearly_less(double first, double second) {
    return first < second * (1 - 1e-11);
}

} // namespace

int grid::cells() const {
    return std::accumulate(dims.begin(), dims.begin() + ndims, 1, std::multiplies());
}

int grid::position_of(const point& cell) const {
    int position = 0;
    for (int axis = 0; axis < ndims; ++axis)
        position = position * dims[axis] + cell[axis];
    return position;
}

point grid::cell_at(int position) const {
    point cell;
    for (int axis = ndims - 1; axis >= 0; position /= dims[axis--])
        cell[axis] = position % dims[axis];
    return cell;
}

bool grid_request::has_free_dims() const {
    return std::count(dims.begin(), dims.begin() + ndims, 0) > 0;
}

int grid_request::cells_for(int ranks) const {
    int given = 1;
    for (int axis = 0; axis < ndims; ++axis) {
        if (dims[axis] > ranks / given)
            throw std::invalid_argument("dims ask for more than the " + std::to_string(ranks) +
                                        " ranks that there are");
        given *= std::max(dims[axis], 1);
    }
    if (!has_free_dims())
        return given;
    if (ranks % given != 0)
        throw std::invalid_argument("the given dims multiply to " + std::to_string(given) +
                                    ", which does not divide " + std::to_string(ranks) + " ranks");
    return ranks;
}

grid grid_request::with_dims(const point& chosen) const {
    grid shape{ndims, chosen, periodic, {}};
    for (int axis = 0; axis < ndims; ++axis) {
        shape.weight[axis] = 1;
        for (int other = 0; has_mesh && other < ndims; ++other)
            if (other != axis)
                shape.weight[axis] *= mesh[other] / chosen[other];
    }
    return shape;
}

grid_request make_grid_request(int ndims, const int* dims, const int* periods, const double* mesh) {
    if (ndims < 1 || ndims > max_dimensions)
        throw std::invalid_argument("a grid has 1 to " + std::to_string(max_dimensions) +
                                    " dimensions, not " + std::to_string(ndims));
    if (dims == nullptr || periods == nullptr)
        throw std::invalid_argument(dims == nullptr ? "dims is null" : "periods is null");
    grid_request request;
    request.ndims = ndims;
    request.has_mesh = mesh != nullptr;
    for (int axis = 0; axis < ndims; ++axis) {
        if (dims[axis] < 0)
            throw std::invalid_argument(entry("dims", axis) + " is negative");
        if (mesh != nullptr && !(mesh[axis] >= smallest_mesh && mesh[axis] <= largest_mesh))
            throw std::invalid_argument(entry("mesh", axis) +
                                        " must be a positive size, from 1e-18 to 1e18");
        request.dims[axis] = dims[axis];
        request.periodic[axis] = periods[axis] != 0;
        request.mesh[axis] = mesh != nullptr ? mesh[axis] : 1;
    }
    return request;
}

void traffic::add(const traffic& other) {
    total += other.total;
    most = std::max(most, other.most);
}

bool less_traffic(const traffic& first, const traffic& second) {
    return clearly_less(first.total, second.total) ||
           (!clearly_less(second.total, first.total) && clearly_less(first.most, second.most));
}

double weight_leaving(const grid& shape, std::span<const int> positions) {
    per_axis<double> faces;
    for (const int position : positions)
        shape.for_each_face(position, [&](int neighbour, int axis) {
            if (!std::binary_search(positions.begin(), positions.end(), neighbour))
                ++faces[axis];
        });
    return std::inner_product(faces.begin(), faces.begin() + shape.ndims, shape.weight.begin(),
                              0.0);
}

} // namespace hwsplit::opal::cart
