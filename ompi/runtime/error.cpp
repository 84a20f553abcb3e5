#include "ompi/runtime/error.hpp"

#include "ompi/base/base.hpp"
#include "ompi/runtime/verbose.hpp"

#include <array>
#include <cstdio>
#include <new>

namespace hwsplit::ompi {
namespace {

thread_local std::array<char, MPI_MAX_ERROR_STRING> last_cause;

struct diagnosis {
    int code;
    const char* cause;
    bool handled = false;
};

// The cause lives as long as `error`.
diagnosis diagnose(const std::exception_ptr& error) noexcept {
    try {
        std::rethrow_exception(error);
    } catch (const handled_error& failure) {
        return {failure.code(), failure.what(), true};
    } catch (const mpi_error& failure) {
        return {failure.code(), failure.what()};
    } catch (const std::invalid_argument& failure) {
        return {MPI_ERR_ARG, failure.what()};
    } catch (const std::bad_alloc&) {
        return {MPI_ERR_NO_MEM, "out of memory"};
    } catch (const std::exception& failure) {
        return {MPI_ERR_OTHER, failure.what()};
    } catch (...) {
        return {MPI_ERR_UNKNOWN, "an exception of unknown type"};
    }
}

std::string text_of(int code) {
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    PMPI_Error_string(code, text.data(), &length);
    return text.data();
}

} // namespace

void check(int code) {
    if (code != MPI_SUCCESS)
        throw mpi_error(code, text_of(code));
}

void check_handled(int code) {
    if (code != MPI_SUCCESS)
        throw handled_error(code, text_of(code));
}

void require_pointer(const void* pointer, const char* name) {
    if (pointer == nullptr)
        throw std::invalid_argument(std::string(name) + " is a null pointer");
}

int code_of(const std::exception_ptr& error) noexcept {
    return diagnose(error).code;
}

std::exception_ptr as_mpi_error(const std::exception_ptr& error) noexcept try {
    const auto [code, cause, handled] = diagnose(error);
    return handled ? error : std::make_exception_ptr(mpi_error(code, cause));
} catch (const std::bad_alloc&) {
    return std::current_exception();
}

int report(const std::exception_ptr& error, const char* call, MPI_Comm comm) {
    const auto [code, cause, handled] = diagnose(error);
    std::snprintf(last_cause.data(), last_cause.size(), "%s", cause);
    const bool calls_handler = comm != MPI_COMM_NULL && !handled;
    // A job that is about to end gets no chance to ask for the cause.
    if (verbose() || (calls_handler && base::errors_are_fatal(comm)))
        std::fprintf(stderr, "hwsplit: %s: %s\n", call, cause);
    if (calls_handler)
        base::call_handler(comm, code);
    return code;
}

const char* last_error() noexcept {
    return last_cause.data();
}

} // namespace hwsplit::ompi
