#include "ompi/base/base.hpp"

#include "hwsplit_build.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <initializer_list>
#include <string>

namespace hwsplit::ompi::base {
namespace {

bool among(std::string_view value, std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, value);
}

// The major version if this is Open MPI, and else 0.
int open_mpi_release() noexcept {
#if defined(OPEN_MPI)
    return OMPI_MAJOR_VERSION;
#elif defined(MPICH_VERSION)
    return 0;
#else
    // The standard ABI's header names no vendor, and the library is chosen at run time.
    static const int release = [] {
        static std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version;
        int length = 0;
        int major = 0;
        PMPI_Get_library_version(version.data(), &length);
        std::sscanf(version.data(), "Open MPI v%d", &major);
        return major;
    }();
    return release;
#endif
}

// Whether `comm` may have no handler, where that would make a difference.
bool handler_may_be_unset(MPI_Comm comm) noexcept {
    return open_mpi_release() == 0 && comm != MPI_COMM_WORLD && errors_are_fatal(comm) &&
           world_is_active() && !errors_are_fatal(MPI_COMM_WORLD);
}

const link_map* holder_of(const void* address) {
    Dl_info ignored{};
    link_map* holder = nullptr;
    return dladdr1(address, &ignored, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP) != 0
               ? holder
               : nullptr;
}

// From that library, or one that it needs.
void* find_from(const link_map* library, const char* name) {
    void* const handle = dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr)
        return nullptr;
    void* const symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol;
}

// RTLD_NEXT would depend on the order of the libraries; the one that holds PMPI_Comm_split does
// not. A program built with -no-pie can seem to hold it, through a stub of its own.
const link_map* mpi_library() {
    const link_map* library = holder_of(reinterpret_cast<void*>(&PMPI_Comm_split));
    if (library == nullptr || library->l_prev != nullptr)
        return library;
    while ((library = library->l_next) != nullptr)
        if (const void* real = find_from(library, "PMPI_Comm_split"))
            return holder_of(real);
    return nullptr;
}

// Looked up at once, since libhwsplit-mpi may later point the MPI's own name at itself.
[[maybe_unused]] auto* const split_type_at_start = own_split_type();

} // namespace

void* find(const char* name) noexcept {
    const link_map* library = mpi_library();
    return library != nullptr ? find_from(library, name) : nullptr;
}

split_type_function* own_split_type() noexcept {
    static auto* const function =
        reinterpret_cast<split_type_function*>(find("PMPI_Comm_split_type"));
    return function;
}

bool knows_resource(std::string_view value) noexcept {
    if (BASE_HAS_HW_GUIDED == 0)
        return false;
    if (open_mpi_release() != 0)
        return among(value, {"cluster", "cu", "board", "nvlink"});
    // MPICH, whose devices may be numbered.
    const std::string_view device = value.substr(0, value.find_last_not_of("0123456789") + 1);
    return among(value, {"bindset", "hbm", "ddr"}) || value.starts_with("pci:") ||
           among(device, {"gpu", "ib", "hfi", "eth", "en"});
}

bool is_another_release([[maybe_unused]] std::string_view version) {
#ifdef OPEN_MPI
    constexpr std::string_view vendor = "Open MPI v";
    return version.starts_with(vendor) &&
           !version.substr(vendor.size()).starts_with(std::to_string(OMPI_MAJOR_VERSION) + ".");
#else
    return false;
#endif
}

const char* library_of_each_release() noexcept {
#ifdef OPEN_MPI
    return "libopen-pal";
#else
    return nullptr;
#endif
}

bool world_is_active() noexcept {
    int initialized = 0;
    int finalized = 0;
    PMPI_Initialized(&initialized);
    PMPI_Finalized(&finalized);
    return initialized != 0 && finalized == 0;
}

bool errors_are_fatal(MPI_Comm comm) noexcept {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    if (PMPI_Comm_get_errhandler(comm, &handler) != MPI_SUCCESS)
        return false;
    const bool fatal = handler == MPI_ERRORS_ARE_FATAL;
    PMPI_Errhandler_free(&handler);
    return fatal;
}

bool comm_create_passes_handler_on() noexcept {
    return open_mpi_release() != 0;
}

// MPICH leaves it unset. Setting MPI_ERRORS_ARE_FATAL would cut the child off from a handler that
// MPI_COMM_WORLD gets later, which the parent may well follow.
bool must_set_handler_of_child(MPI_Comm parent) noexcept {
    return open_mpi_release() == 0 && (!errors_are_fatal(parent) || handler_may_be_unset(parent));
}

// MPI_Comm_call_errhandler would take an unset handler for a fatal one. Only an error of the MPI's
// own finds the right one: here an MPI_ERR_ARG, from a local call that is harmless if it goes
// unchecked.
void call_handler(MPI_Comm comm, int code) {
    int unused = 0;
    if (!handler_may_be_unset(comm) ||
        PMPI_Cart_map(comm, -1, &unused, &unused, &unused) == MPI_SUCCESS)
        PMPI_Comm_call_errhandler(comm, code);
}

int read_info(MPI_Info info, const char* key, std::optional<std::string>& value) {
    std::array<char, MPI_MAX_INFO_VAL + 1> text;
    int found = 0;
#if BASE_HAS_INFO_GET_STRING
    int room = text.size();
    const int code = PMPI_Info_get_string(info, key, &room, text.data(), &found);
#else
    const int code = PMPI_Info_get(info, key, MPI_MAX_INFO_VAL, text.data(), &found);
#endif
    if (code == MPI_SUCCESS && found != 0)
        value = text.data();
    return code;
}

// Open MPI 5's han component then builds sub-communicators. It leaves nonblocking calls alone.
bool first_blocking_collective_is_slow() noexcept {
    return open_mpi_release() >= 5;
}

// MPI 4 allows infos at any time, for the sake of sessions. An older MPI aborts.
bool can_create_info() noexcept {
    return BASE_HAS_SESSIONS != 0 || world_is_active();
}

#if BASE_HAS_FORTRAN_HANDLES
int fortran_handle(MPI_Info info) noexcept {
#ifdef OPEN_MPI
    // Before MPI_Init, Open MPI 4.1 aborts even in a conversion.
    if (info == MPI_INFO_NULL)
        return 0;
#endif
    return MPI_Info_c2f(info);
}
#endif

} // namespace hwsplit::ompi::base
