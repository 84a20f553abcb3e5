// A Cartesian grid of ranks, and the weight of its faces.
//
// A cell is a place in the grid, and its position is its rank in the Cartesian communicator. A face
// is a cell paired with one of its neighbours, so each boundary counts from both sides.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace hwsplit::opal::cart {

constexpr int max_dimensions = 8;

// One value for each dimension, indexed by MPI's `int` dimension numbers.
template <class Value>
struct per_axis {
    std::array<Value, max_dimensions> values{};

    Value& operator[](int axis) { return values[static_cast<std::size_t>(axis)]; }
    const Value& operator[](int axis) const { return values[static_cast<std::size_t>(axis)]; }
    auto begin() { return values.begin(); }
    auto begin() const { return values.begin(); }
    bool operator==(const per_axis&) const = default;
};

using point = per_axis<int>;

struct grid {
    int ndims = 0;
    point dims;
    per_axis<bool> periodic;
    // Of one face between neighbours along the axis.
    per_axis<double> weight;

    int cells() const;
    int position_of(const point& cell) const;
    point cell_at(int position) const;

    // Calls `visit(neighbour's position, axis)` for each face of a cell.
    template <class Visit>
    void for_each_face(int position, Visit visit) const {
        int stride = 1;
        for (int axis = ndims - 1; axis >= 0; stride *= dims[axis--]) {
            const int at = position / stride % dims[axis];
            const int across = (dims[axis] - 1) * stride;
            if (at > 0 || periodic[axis])
                visit(at > 0 ? position - stride : position + across, axis);
            if (at + 1 < dims[axis] || periodic[axis])
                visit(at + 1 < dims[axis] ? position + stride : position - across, axis);
        }
    }
};

// The arguments of hwsplit_cart_create.
struct grid_request {
    int ndims = 0;
    // 0 where free.
    point dims;
    per_axis<bool> periodic;
    bool has_mesh = false;
    per_axis<double> mesh;

    bool has_free_dims() const;
    // For ranks to compare their arguments.
    std::uint64_t digest() const;
    // The cells of the grid, if there are `ranks` to fill it from. Throws std::invalid_argument if
    // there are too few, or if the given entries of a partly free grid do not divide them.
    int cells_for(int ranks) const;
    grid with_dims(const point& chosen) const;
};

// `mesh` may be null. Throws std::invalid_argument.
grid_request make_grid_request(int ndims, const int* dims, const int* periods, const double* mesh);

// Throws std::invalid_argument for a side that is no size. Gives a digest, also of a null mesh.
std::uint64_t check_mesh(const double* mesh, int ndims);

// A face between neighbours along `axis` weighs its area in the mesh, or 1 if that is null.
double face_weight(std::span<const int> dims, const double* mesh, int axis);

// The weight of the faces that leave the parts of a grid: of all parts, and of the worst.
struct traffic {
    double total = 0;
    double most = 0;

    void add(const traffic& other);
};

// By total, and then by the worst part. Differences of rounding do not count.
bool less_traffic(const traffic& first, const traffic& second);

// The weight of the faces from the sorted `positions` to any others.
double weight_leaving(const grid& shape, std::span<const int> positions);

} // namespace hwsplit::opal::cart
