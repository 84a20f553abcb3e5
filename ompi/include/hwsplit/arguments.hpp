// How <hwsplit.hpp> turns arguments into C's, and results back. Include that, not this.
#ifndef HWSPLIT_ARGUMENTS_HPP
#define HWSPLIT_ARGUMENTS_HPP

#include <hwsplit.h>
#include <hwsplit/handles.hpp>
#include <hwsplit/resource.hpp>

#include <array>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hwsplit::detail {

// A communicator for the length of a call, so it may be a temporary. Nothing is MPI_COMM_NULL.
struct comm_argument {
    template <class Comm, std::enable_if_t<std::is_convertible_v<Comm&, MPI_Comm>, int> = 0>
    comm_argument(Comm&& comm) : handle(comm) {} // NOLINT(bugprone-forwarding-reference-overload)
    comm_argument(const std::optional<communicator>& comm)
        : handle(comm ? comm->get() : MPI_COMM_NULL) {}
    MPI_Comm handle;
};

// A resource or a list of them, for the length of a call. If the text cannot be made it is null,
// which fails the call on every rank, where an exception would leave the others waiting.
class resource_names {
public:
    resource_names(const char* text) noexcept : text_(text) {}
    resource_names(const std::string& text) noexcept : text_(text.c_str()) {}
    resource_names(resource type) noexcept
        : text_(static_cast<std::size_t>(type) < uris.size() ? uri(type) : nullptr) {}
    resource_names(std::string_view text) noexcept { join(std::array{text}); }
    resource_names(std::initializer_list<resource> list) noexcept { join(list); }
    resource_names(std::initializer_list<std::string_view> list) noexcept { join(list); }
    resource_names(const std::vector<resource>& list) noexcept { join(list); }
    resource_names(const std::vector<std::string>& list) noexcept { join(list); }
    resource_names(const resource_names&) = delete;
    resource_names& operator=(const resource_names&) = delete;

    const char* c_str() const noexcept { return text_; }

private:
    static std::string_view spelling(resource type) { return uri(type); }
    static std::string_view spelling(std::string_view name) { return name; }

    template <class List>
    void join(const List& list) noexcept try {
        const char* separator = "";
        for (const auto& item : list)
            joined_.append(std::exchange(separator, ",")).append(spelling(item));
        text_ = joined_.c_str();
    } catch (const std::exception&) {
        text_ = nullptr;
    }

    std::string joined_;
    const char* text_ = nullptr;
};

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

inline std::optional<int> if_defined(int number) {
    return number != MPI_UNDEFINED ? std::optional<int>(number) : std::nullopt;
}

// The other ranks are waiting, so a rank that cannot prepare a call joins it with a null argument.
template <class Prepare>
auto prepared(MPI_Comm comm, Prepare prepare) try {
    return prepare();
} catch (...) {
    hwsplit_comm_split(comm, nullptr, 0, nullptr);
    throw;
}

// A value for each dimension, or null for none.
template <class Value>
const Value* per_dimension(MPI_Comm comm, const std::vector<Value>& values, std::size_t dimensions,
                           const char* complaint) {
    return prepared(comm, [&] {
        if (!values.empty() && values.size() != dimensions)
            throw error(MPI_ERR_ARG, complaint);
        return values.empty() ? nullptr : values.data();
    });
}

struct info {
    info() = default;
    info(const info&) = delete;
    info& operator=(const info&) = delete;
    ~info() {
        if (handle != MPI_INFO_NULL)
            MPI_Info_free(&handle);
    }

    // Nothing if the key is absent.
    std::optional<bool> is_true(const char* key) const {
        std::array<char, sizeof "false"> value{};
        int room = sizeof "false";
        int found = 0;
#if HWSPLIT_BASE_HAS_INFO_GET_STRING
        MPI_Info_get_string(handle, key, &room, value.data(), &found);
#else
        MPI_Info_get(handle, key, room - 1, value.data(), &found);
#endif
        return found != 0 ? std::optional<bool>(value[0] == 't') : std::nullopt;
    }

    MPI_Info handle = MPI_INFO_NULL;
};

// A member that is reached through a temporary's -> is an lvalue, and would convert to its handle.
template <class Owner>
struct temporary : Owner {
    temporary(Owner&& moved) noexcept : Owner(std::move(moved)) {}
    operator typename Owner::handle_type() const& = delete;
};

// A std::optional whose ->, on a temporary, shows the members as Temporary has them.
template <class Value, class Temporary>
struct optional_owner : std::optional<Value> {
    using std::optional<Value>::optional;
    optional_owner(std::optional<Value>&& other) noexcept
        : std::optional<Value>(std::move(other)) {}
    Value* operator->() & { return &**this; }
    const Value* operator->() const& { return &**this; }
    Temporary operator->() && { return Temporary(std::move(**this)); }
};

} // namespace hwsplit::detail

#endif
