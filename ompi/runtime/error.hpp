// Errors are exceptions inside, and become MPI error codes at the C boundary.
#pragma once

#include <mpi.h>

#include <exception>
#include <stdexcept>
#include <string>

namespace hwsplit::ompi {

// In local work, bad input may also be std::invalid_argument, which stands for MPI_ERR_ARG.
class mpi_error : public std::runtime_error {
public:
    mpi_error(int code, const std::string& cause) : std::runtime_error(cause), code_(code) {}
    int code() const { return code_; }

private:
    int code_;
};

// The base has already called a communicator's error handler for this one.
struct handled_error : mpi_error {
    using mpi_error::mpi_error;
};

// For the result of an MPI call without a communicator, and of one with.
void check(int code);
void check_handled(int code);

// Throws std::invalid_argument, naming the argument.
void require_pointer(const void* pointer, const char* name);

int code_of(const std::exception_ptr& error) noexcept;

// The same error as an mpi_error, or as std::bad_alloc.
std::exception_ptr as_mpi_error(const std::exception_ptr& error) noexcept;

// Runs local work, and gives what it throws, or null.
template <class Step>
std::exception_ptr failure_of(Step step) noexcept try {
    step();
    return nullptr;
} catch (...) {
    return as_mpi_error(std::current_exception());
}

// Records the cause, calls the handler of `comm` unless that is null, and gives the code.
int report(const std::exception_ptr& error, const char* call, MPI_Comm comm);

// The cause that the calling thread recorded last, shorter than MPI_MAX_ERROR_STRING.
const char* last_error() noexcept;

// For a call without a communicator, which invokes no handler.
template <class Body>
int guarded(const char* call, Body body) noexcept {
    const std::exception_ptr error = failure_of(body);
    return error ? report(error, call, MPI_COMM_NULL) : MPI_SUCCESS;
}

// A collective call does its local work inside failure_of, and so throws only these two. Anything
// else comes from the program's error handler, and goes on to the program.
template <class Body>
int guarded(const char* call, MPI_Comm comm, Body body) {
    std::exception_ptr error;
    try {
        body();
        return MPI_SUCCESS;
    } catch (const mpi_error&) {
        error = std::current_exception();
    } catch (const std::bad_alloc&) {
        error = std::current_exception();
    }
    return report(error, call, comm);
}

} // namespace hwsplit::ompi
