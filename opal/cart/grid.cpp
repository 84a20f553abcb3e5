#include "opal/cart/grid.hpp"

#include "opal/text/text.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>

namespace hwsplit::opal::cart {
namespace {

// Within these, no area or sum of areas overflows or underflows, in up to 8 dimensions.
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

std::uint64_t grid_request::digest() const {
    std::uint64_t all = check_mesh(has_mesh ? mesh.values.data() : nullptr, ndims);
    for (int axis = 0; axis < ndims; ++axis)
        all = combined(all, 2 * static_cast<std::uint64_t>(dims[axis]) + (periodic[axis] ? 1 : 0));
    return all;
}

grid grid_request::with_dims(const point& chosen) const {
    grid shape{ndims, chosen, periodic, {}};
    for (int axis = 0; axis < ndims; ++axis)
        shape.weight[axis] =
            face_weight(std::span(chosen.values).first(static_cast<std::size_t>(ndims)),
                        has_mesh ? mesh.values.data() : nullptr, axis);
    return shape;
}

std::uint64_t check_mesh(const double* mesh, int ndims) {
    std::uint64_t all = combined(mesh != nullptr ? 1 : 2, static_cast<std::uint64_t>(ndims));
    for (int axis = 0; mesh != nullptr && axis < ndims; ++axis) {
        if (!(mesh[axis] >= smallest_mesh && mesh[axis] <= largest_mesh))
            throw std::invalid_argument(entry("mesh", axis) +
                                        " must be a positive size, from 1e-18 to 1e18");
        all = combined(all, std::bit_cast<std::uint64_t>(mesh[axis]));
    }
    return all;
}

double face_weight(std::span<const int> dims, const double* mesh, int axis) {
    double area = 1;
    for (std::size_t other = 0; mesh != nullptr && other < dims.size(); ++other)
        if (other != static_cast<std::size_t>(axis))
            area *= mesh[other] / dims[other];
    return area;
}

grid_request make_grid_request(int ndims, const int* dims, const int* periods, const double* mesh) {
    if (ndims < 1 || ndims > max_dimensions)
        throw std::invalid_argument("a grid has 1 to " + std::to_string(max_dimensions) +
                                    " dimensions, not " + std::to_string(ndims));
    if (dims == nullptr || periods == nullptr)
        throw std::invalid_argument(dims == nullptr ? "dims is null" : "periods is null");
    check_mesh(mesh, ndims);
    grid_request request;
    request.ndims = ndims;
    request.has_mesh = mesh != nullptr;
    for (int axis = 0; axis < ndims; ++axis) {
        if (dims[axis] < 0)
            throw std::invalid_argument(entry("dims", axis) + " is negative");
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
            if (!std::ranges::binary_search(positions, neighbour))
                ++faces[axis];
        });
    return std::inner_product(faces.begin(), faces.begin() + shape.ndims, shape.weight.begin(),
                              0.0);
}

} // namespace hwsplit::opal::cart
