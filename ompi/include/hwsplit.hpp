// hwsplit for C++17: owned communicators, std::optional for "not in one", and exceptions.
//
// An error goes to the parent's error handler first, and becomes an exception if that returns.
#ifndef HWSPLIT_HPP
#define HWSPLIT_HPP

#include <hwsplit.h>
#include <hwsplit/resource.hpp>

#include <array>
#include <initializer_list>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace hwsplit {

class error : public std::runtime_error {
public:
    error(int mpi_code, const char* cause) : std::runtime_error(cause), code_(mpi_code) {}
    int code() const noexcept { return code_; }

private:
    int code_;
};

class communicator {
public:
    // Takes ownership.
    explicit communicator(MPI_Comm handle = MPI_COMM_NULL) noexcept : handle_(handle) {}
    communicator(communicator&& other) noexcept : handle_(other.release()) {}
    communicator& operator=(communicator&& other) noexcept {
        communicator taken(other.release());
        std::swap(handle_, taken.handle_);
        return *this;
    }
    // One that outlives MPI_Finalize, as a variable of main does, is left alone.
    ~communicator() {
        int finalized = 0;
        if (handle_ != MPI_COMM_NULL && MPI_Finalized(&finalized) == MPI_SUCCESS && finalized == 0)
            MPI_Comm_free(&handle_);
    }

    operator MPI_Comm() const noexcept { return handle_; }
    explicit operator bool() const noexcept { return handle_ != MPI_COMM_NULL; }
    MPI_Comm release() noexcept { return std::exchange(handle_, MPI_COMM_NULL); }

    int rank() const { return ask(MPI_Comm_rank); }
    int size() const { return ask(MPI_Comm_size); }

private:
    int ask(int (*function)(MPI_Comm, int*)) const {
        int value = 0;
        if (const int code = function(handle_, &value); code != MPI_SUCCESS)
            throw error(code, "the communicator is not valid");
        return value;
    }

    MPI_Comm handle_;
};

struct position {
    std::optional<int> index;
    int count;
};

struct device {
    // In the caller's list.
    int index;
    communicator sharers;
};

namespace detail {

inline void check(int code) {
    if (code == MPI_SUCCESS)
        return;
    std::array<char, MPI_MAX_ERROR_STRING> cause{};
    int length = 0;
    hwsplit_last_error(cause.data(), &length);
    throw error(code, cause.data());
}

template <class Function, class... Arguments>
std::optional<communicator> make(Function function, Arguments... arguments) {
    MPI_Comm result = MPI_COMM_NULL;
    check(function(arguments..., &result));
    if (result == MPI_COMM_NULL)
        return std::nullopt;
    return communicator(result);
}

template <class Function, class... Arguments>
position find(Function function, Arguments... arguments) {
    int own = MPI_UNDEFINED;
    int count = 0;
    check(function(arguments..., &own, &count));
    return {own != MPI_UNDEFINED ? std::optional<int>(own) : std::nullopt, count};
}

// The other ranks are waiting, so a rank that cannot prepare a call joins it with a null argument.
template <class Prepare>
auto prepared(MPI_Comm comm, Prepare prepare) try {
    return prepare();
} catch (...) {
    hwsplit_comm_split(comm, nullptr, 0, nullptr);
    throw;
}

struct info {
    info() = default;
    info(const info&) = delete;
    info& operator=(const info&) = delete;
    ~info() {
        if (handle != MPI_INFO_NULL)
            MPI_Info_free(&handle);
    }
    MPI_Info handle = MPI_INFO_NULL;
};

// Whatever names a rank's group, or its lack of one.
struct group {
    group(MPI_Comm comm) : handle(comm) {}
    group(const communicator& comm) : handle(comm) {}
    group(const std::optional<communicator>& comm)
        : handle(comm ? static_cast<MPI_Comm>(*comm) : MPI_COMM_NULL) {}
    MPI_Comm handle;
};

} // namespace detail

// For each resource of this machine, whether the process is within one of them.
inline std::map<resource, bool> hw_resource_info() {
    detail::info answer;
    detail::check(hwsplit_get_hw_resource_info(&answer.handle));
    std::map<resource, bool> inside;
    for (std::size_t type = 0; type < detail::uris.size(); ++type) {
        std::array<char, sizeof "false"> value{};
        int found = 0;
        MPI_Info_get(answer.handle, detail::uris[type], sizeof "false" - 1, value.data(), &found);
        if (found != 0)
            inside.emplace_hint(inside.end(), static_cast<resource>(type), value[0] == 't');
    }
    return inside;
}

inline std::optional<communicator> split_type(MPI_Comm comm, int type, int key = 0,
                                              MPI_Info info = MPI_INFO_NULL) {
    return detail::make(hwsplit_comm_split_type, comm, type, key, info);
}

// A guided split: a rank that straddles the resource gets nothing, and the others their group.
inline std::optional<communicator> split_by(MPI_Comm comm, resource type, int key = 0) {
    const char* value = detail::prepared(comm, [&] { return uri(type); });
    detail::info guide;
    MPI_Info_create(&guide.handle);
    MPI_Info_set(guide.handle, "mpi_hw_resource_type", value);
    return split_type(comm, HWSPLIT_COMM_TYPE_HW_GUIDED, key, guide.handle);
}

// By the first of the resources that every rank is in. If none fits, all ranks get nothing.
inline std::optional<communicator> split(MPI_Comm comm, const char* resources, int key = 0) {
    return detail::make(hwsplit_comm_split, comm, resources, key);
}

inline std::optional<communicator> split(MPI_Comm comm, const std::string& resources, int key = 0) {
    return split(comm, resources.c_str(), key);
}

inline std::optional<communicator> split(MPI_Comm comm, std::initializer_list<resource> resources,
                                         int key = 0) {
    const std::string list = detail::prepared(comm, [&] {
        std::string text;
        for (const resource type : resources)
            text.append(text.empty() ? "" : ",").append(uri(type));
        return text;
    });
    return split(comm, list, key);
}

inline std::optional<communicator> leaders(MPI_Comm comm, detail::group local) {
    return detail::make(hwsplit_comm_leaders, comm, local.handle);
}

inline std::optional<communicator> peers(MPI_Comm comm, detail::group local) {
    return detail::make(hwsplit_comm_peers, comm, local.handle);
}

inline position index(MPI_Comm comm, detail::group local) {
    return detail::find(hwsplit_comm_index, comm, local.handle);
}

inline position locate(resource type) {
    return detail::find(hwsplit_locate, uri(type));
}

inline std::optional<device> device_assign(MPI_Comm comm, const std::vector<std::string>& devices) {
    const auto names = detail::prepared(comm, [&] {
        std::vector<const char*> pointers;
        pointers.reserve(devices.size());
        for (const std::string& name : devices)
            pointers.push_back(name.c_str());
        return pointers;
    });
    int chosen = MPI_UNDEFINED;
    auto sharers = detail::make(hwsplit_device_assign, comm, static_cast<int>(names.size()),
                                names.data(), &chosen);
    if (!sharers)
        return std::nullopt;
    return device{chosen, std::move(*sharers)};
}

inline void report(MPI_Comm comm, FILE* stream = stdout) {
    detail::check(hwsplit_report(comm, stream));
}

} // namespace hwsplit

#endif
