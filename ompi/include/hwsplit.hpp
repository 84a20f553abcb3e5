// hwsplit for C++17: owned communicators, std::optional for "not in one", and exceptions.
//
// A communicator argument is an MPI_Comm, a hwsplit::communicator or an optional one. A resource is
// a hwsplit::resource or its name, and a list is {resource::core, resource::machine},
// {"Core", "Machine"}, a vector of either, or "Core,Machine".
//
// An error goes to the parent's error handler first, and becomes an exception if that returns.
#ifndef HWSPLIT_HPP
#define HWSPLIT_HPP

#include <hwsplit.h>
#include <hwsplit/arguments.hpp>
#include <hwsplit/handles.hpp>
#include <hwsplit/resource.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hwsplit {

struct release {
    int major;
    int minor;
    int patch;
};

struct position {
    std::optional<int> index;
    int count;
};

struct description {
    std::optional<int> os_index;
    long long bytes;
};

struct device {
    // In the caller's list.
    int index;
    communicator sharers;
};

struct shared_table {
    void* base;
    communicator local;
    window win;
};

struct traffic {
    double total;
    double most;
};

namespace detail {

struct temporary_device {
    explicit temporary_device(device&& chosen) noexcept
        : index(chosen.index), sharers(std::move(chosen.sharers)) {}
    temporary_device* operator->() noexcept { return this; }
    int index;
    temporary<communicator> sharers;
};

// Without `base`, since the memory ends with the window.
struct temporary_table {
    explicit temporary_table(shared_table&& table) noexcept
        : local(std::move(table.local)), win(std::move(table.win)) {}
    temporary_table* operator->() noexcept { return this; }
    temporary<communicator> local;
    temporary<window> win;
};

template <class Function, class... Arguments>
position find(Function function, Arguments... arguments) {
    int own = MPI_UNDEFINED;
    int count = 0;
    check(function(arguments..., &own, &count));
    return {if_defined(own), count};
}

} // namespace detail

// Each is a std::optional of the one or the other.
using optional_device = detail::optional_owner<device, detail::temporary_device>;
using optional_table = detail::optional_owner<shared_table, detail::temporary_table>;

// Of the library that is loaded.
inline release version() {
    release loaded{};
    detail::check(hwsplit_version(&loaded.major, &loaded.minor, &loaded.patch));
    return loaded;
}

// For each known resource, whether the process is within one of them.
inline std::map<resource, bool> hw_resource_info() {
    detail::info answer;
    detail::check(hwsplit_get_hw_resource_info(&answer.handle));
    std::map<resource, bool> inside;
    int keys = 0;
    MPI_Info_get_nkeys(answer.handle, &keys);
    for (std::size_t type = 0; type < detail::uris.size() && static_cast<int>(inside.size()) < keys;
         ++type)
        if (const auto value = answer.is_true(detail::uris[type]))
            inside.emplace_hint(inside.end(), static_cast<resource>(type), *value);
    return inside;
}

inline std::optional<communicator> split_type(detail::comm_argument comm, int type, int key = 0,
                                              MPI_Info info = MPI_INFO_NULL) {
    return detail::make(hwsplit_comm_split_type, comm.handle, type, key, info);
}

// A guided split: a rank that straddles the resource gets nothing, and the others their group.
inline std::optional<communicator> split_by(detail::comm_argument comm, resource type,
                                            int key = 0) {
    const char* value = detail::prepared(comm.handle, [&] { return uri(type); });
    detail::info guide;
    MPI_Info_create(&guide.handle);
    MPI_Info_set(guide.handle, "mpi_hw_resource_type", value);
    return split_type(comm, HWSPLIT_COMM_TYPE_HW_GUIDED, key, guide.handle);
}

// By the first of the resources that every rank is in. If none fits, all ranks get nothing.
inline std::optional<communicator> split(detail::comm_argument comm,
                                         const detail::resource_names& resources, int key = 0) {
    return detail::make(hwsplit_comm_split, comm.handle, resources.c_str(), key);
}

// The next level down. Every rank gets a group, if only its own.
inline communicator descend(detail::comm_argument comm, int key = 0) {
    return detail::make(hwsplit_comm_descend, comm.handle, key).value_or(communicator());
}

inline std::optional<communicator> leaders(detail::comm_argument comm,
                                           detail::comm_argument local) {
    return detail::make(hwsplit_comm_leaders, comm.handle, local.handle);
}

inline std::optional<communicator> peers(detail::comm_argument comm, detail::comm_argument local) {
    return detail::make(hwsplit_comm_peers, comm.handle, local.handle);
}

inline position index(detail::comm_argument comm, detail::comm_argument local) {
    return detail::find(hwsplit_comm_index, comm.handle, local.handle);
}

inline position locate(const detail::resource_names& type) {
    return detail::find(hwsplit_locate, type.c_str());
}

// The kernel's number of the instance that the process is in, and its memory or cache size.
inline description describe(const detail::resource_names& type) {
    int os_index = MPI_UNDEFINED;
    long long bytes = 0;
    detail::check(hwsplit_describe(type.c_str(), &os_index, &bytes));
    return {detail::if_defined(os_index), bytes};
}

// How many threads to start, if `type` is the core.
inline int share(detail::comm_argument comm, const detail::resource_names& type) {
    int count = 0;
    detail::check(hwsplit_share(comm.handle, type.c_str(), &count));
    return count;
}

// One table for each group of split(comm, resources). Its ranks must destroy it together.
inline optional_table win_allocate_shared(detail::comm_argument comm,
                                          const detail::resource_names& resources, MPI_Aint bytes) {
    void* base = nullptr;
    MPI_Comm local = MPI_COMM_NULL;
    MPI_Win win = MPI_WIN_NULL;
    detail::check(
        hwsplit_win_allocate_shared(comm.handle, resources.c_str(), bytes, &base, &local, &win));
    if (local == MPI_COMM_NULL)
        return std::nullopt;
    return shared_table{base, communicator(local), window(win)};
}

// Entries of `dims` that are 0 are chosen and written back. Without `periods`, no dimension wraps.
inline std::optional<communicator> cart_create(detail::comm_argument comm, std::vector<int>& dims,
                                               const std::vector<bool>& periods = {},
                                               const std::vector<double>& mesh = {}) {
    const auto wraps = detail::prepared(comm.handle, [&] {
        return periods.empty() ? std::vector<int>(dims.size())
                               : std::vector<int>(periods.begin(), periods.end());
    });
    const int* const flags =
        detail::per_dimension(comm.handle, wraps, dims.size(), "periods and dims differ in length");
    const double* const sizes =
        detail::per_dimension(comm.handle, mesh, dims.size(), "mesh and dims differ in length");
    return detail::make(hwsplit_cart_create, comm.handle, static_cast<int>(dims.size()),
                        dims.data(), flags, sizes);
}

inline std::optional<communicator> cart_create(detail::comm_argument comm,
                                               const std::vector<int>& dims,
                                               const std::vector<bool>& periods = {},
                                               const std::vector<double>& mesh = {}) {
    auto chosen = detail::prepared(comm.handle, [&] { return dims; });
    return cart_create(comm, chosen, periods, mesh);
}

// The weight of the faces that cross instances of `type`.
inline traffic cart_traffic(detail::comm_argument cart, const detail::resource_names& type,
                            const std::vector<double>& mesh = {}) {
    // The C function reports a communicator that is not Cartesian.
    int topology = MPI_UNDEFINED;
    int dimensions = static_cast<int>(mesh.size());
    if (!mesh.empty() && cart.handle != MPI_COMM_NULL &&
        MPI_Topo_test(cart.handle, &topology) == MPI_SUCCESS && topology == MPI_CART)
        MPI_Cartdim_get(cart.handle, &dimensions);
    const double* const sizes =
        detail::per_dimension(cart.handle, mesh, static_cast<std::size_t>(dimensions),
                              "mesh needs one size for each dimension of the grid");
    traffic found{};
    detail::check(
        hwsplit_cart_traffic(cart.handle, type.c_str(), sizes, &found.total, &found.most));
    return found;
}

inline optional_device device_assign(detail::comm_argument comm,
                                     const std::vector<std::string>& devices) {
    const auto names = detail::prepared(comm.handle, [&] {
        std::vector<const char*> pointers;
        pointers.reserve(devices.size());
        for (const std::string& name : devices)
            pointers.push_back(name.c_str());
        return pointers;
    });
    int chosen = MPI_UNDEFINED;
    auto sharers = detail::make(hwsplit_device_assign, comm.handle, static_cast<int>(names.size()),
                                names.data(), &chosen);
    if (!sharers)
        return std::nullopt;
    return device{chosen, std::move(*sharers)};
}

inline void report(detail::comm_argument comm, FILE* stream = stdout) {
    detail::check(hwsplit_report(comm.handle, stream));
}

} // namespace hwsplit

#endif
