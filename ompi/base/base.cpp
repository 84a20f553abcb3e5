#include "ompi/base/base.hpp"

#include "hwsplit_build.h"

#include <dlfcn.h>

#include <algorithm>
#include <initializer_list>
#include <string>

namespace hwsplit::ompi::base {
namespace {

[[maybe_unused]] bool among(std::string_view value, std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), value) != names.end();
}

} // namespace

// RTLD_NEXT would depend on the order of the libraries; the one that holds PMPI_Comm_split does
// not.
void* find(const char* name) noexcept {
    Dl_info holder{};
    if (dladdr(reinterpret_cast<void*>(&PMPI_Comm_split), &holder) == 0)
        return nullptr;
    void* library = dlopen(holder.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr)
        return nullptr;
    void* symbol = dlsym(library, name);
    dlclose(library);
    return symbol;
}

split_type_function* own_split_type() noexcept {
    static auto* const function =
        reinterpret_cast<split_type_function*>(find("PMPI_Comm_split_type"));
    return function;
}

bool knows_resource([[maybe_unused]] std::string_view value) noexcept {
#if BASE_HAS_HW_GUIDED && defined(OPEN_MPI)
    return among(value, {"cluster", "cu", "board", "nvlink"});
#elif BASE_HAS_HW_GUIDED
    // MPICH, whose devices may be numbered. The standard ABI does not name its vendor.
    const std::string_view device = value.substr(0, value.find_last_not_of("0123456789") + 1);
    return among(value, {"bindset", "hbm", "ddr"}) || value.starts_with("pci:") ||
           among(device, {"gpu", "ib", "hfi", "eth", "en"});
#else
    return false;
#endif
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

// A session's communicators must not mix with the world's, and another thread might be in a
// collective call on MPI_COMM_SELF.
bool self_can_stand_in() noexcept {
    int level = MPI_THREAD_MULTIPLE;
    if (BASE_HAS_SESSIONS == 0)
        PMPI_Query_thread(&level);
    return level != MPI_THREAD_MULTIPLE;
}

// Open MPI 5's han component then builds sub-communicators. It leaves nonblocking calls alone.
bool first_blocking_collective_is_slow() noexcept {
#ifdef OPEN_MPI
    return OMPI_MAJOR_VERSION >= 5;
#else
    return false;
#endif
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
