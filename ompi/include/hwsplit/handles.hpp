// The types of <hwsplit.hpp> that own an MPI handle, and its exception. Include that, not this.
#ifndef HWSPLIT_HANDLES_HPP
#define HWSPLIT_HANDLES_HPP

#include <mpi.h>

#include <stdexcept>
#include <utility>

namespace hwsplit {

class error : public std::runtime_error {
public:
    error(int mpi_code, const char* cause) : std::runtime_error(cause), code_(mpi_code) {}
    int code() const noexcept { return code_; }

private:
    int code_;
};

namespace detail {

// MPICH's handles are all int, so the type of a handle cannot tell its kind.
struct comm_kind {
    static MPI_Comm null() noexcept { return MPI_COMM_NULL; }
    static void dispose(MPI_Comm& comm) { MPI_Comm_free(&comm); }
};

struct win_kind {
    static MPI_Win null() noexcept { return MPI_WIN_NULL; }
    static void dispose(MPI_Win& win) { MPI_Win_free(&win); }
};

template <class Kind>
class owner {
public:
    using handle_type = decltype(Kind::null());

    // Takes ownership.
    explicit owner(handle_type handle = Kind::null()) noexcept : handle_(handle) {}
    owner(owner&& other) noexcept : handle_(other.release()) {}
    owner& operator=(owner&& other) noexcept {
        owner taken(other.release());
        std::swap(handle_, taken.handle_);
        return *this;
    }
    // One that outlives MPI_Finalize, as a variable of main does, is left alone.
    ~owner() {
        int finalized = 0;
        if (handle_ != Kind::null() && MPI_Finalized(&finalized) == MPI_SUCCESS && finalized == 0)
            Kind::dispose(handle_);
    }

    operator handle_type() const& noexcept { return handle_; }
    // A temporary frees its handle at the semicolon. Name it, or call get() or release().
    operator handle_type() const&& = delete;

    explicit operator bool() const& noexcept { return handle_ != Kind::null(); }
    explicit operator bool() const&& noexcept { return handle_ != Kind::null(); }
    handle_type get() const noexcept { return handle_; }
    handle_type release() noexcept { return std::exchange(handle_, Kind::null()); }

private:
    handle_type handle_;
};

} // namespace detail

class communicator : public detail::owner<detail::comm_kind> {
public:
    explicit communicator(MPI_Comm handle = MPI_COMM_NULL) noexcept : owner(handle) {}

    int rank() const { return ask(MPI_Comm_rank); }
    int size() const { return ask(MPI_Comm_size); }

private:
    int ask(int (*function)(MPI_Comm, int*)) const {
        int value = 0;
        if (const int code = function(get(), &value); code != MPI_SUCCESS)
            throw error(code, "the communicator is not valid");
        return value;
    }
};

using window = detail::owner<detail::win_kind>;

} // namespace hwsplit

#endif
