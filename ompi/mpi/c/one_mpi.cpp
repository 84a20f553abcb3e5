// Loaded into a program of another MPI, hwsplit brings its own MPI along. This finds that out.
#include "ompi/mpi/c/one_mpi.hpp"

#include "ompi/base/base.hpp"
#include "opal/system/loaded_library.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <string>

namespace {

using hwsplit::opal::loaded_library;

// The one call that names an MPI, takes no handles, and needs no MPI_Init.
using version_function = int(char*, int*);

version_function* mpi_of(const loaded_library& library) {
    return library.find<version_function>("PMPI_Get_library_version");
}

std::string name_of(version_function* mpi) {
    // The largest MPI_MAX_LIBRARY_VERSION_STRING, which is MPICH's and the standard ABI's.
    std::string version(8192, '\0');
    int length = 0;
    mpi(version.data(), &length);
    version.resize(std::strcspn(version.c_str(), ",\n"));
    std::ranges::replace(version, '\t', ' ');
    Dl_info file{};
    dladdr(reinterpret_cast<void*>(mpi), &file);
    return version + " (" + file.dli_fname + ")";
}

std::string other_mpi() {
    const auto own_copies = loaded_library::named("libhwsplit.so");
    version_function* const own = own_copies.empty() ? nullptr : mpi_of(own_copies.back());
    if (own == nullptr)
        return {};
    for (const loaded_library& library : loaded_library::named("libmpi"))
        if (auto* const other = mpi_of(library); other != nullptr && other != own)
            return name_of(other);
    // Open MPI 4 and 5 have one file name, so the first to be loaded serves both.
    if (hwsplit::ompi::base::is_another_release(name_of(own)))
        return name_of(own);
    // A Fortran program needs its MPI only indirectly, so ours may have been loaded in its place.
    if (const char* stem = hwsplit::ompi::base::library_of_each_release())
        if (const auto copies = loaded_library::named(stem); copies.size() > 1)
            return std::string("parts of two releases, ") + copies[0].path() + " and " +
                   copies[1].path();
    return {};
}

} // namespace

const char* hwsplit_private_other_mpi() noexcept try {
    static std::string text;
    text = other_mpi();
    return text.empty() ? nullptr : text.c_str();
} catch (const std::bad_alloc&) {
    return nullptr;
}
