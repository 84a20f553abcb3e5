// Preloaded into a program of another MPI, libhwsplit-mpi would bring its own MPI along, and the
// two would crash on each other's handles. This stops the program first.
#include "ompi/base/base.hpp"
#include "opal/system/loaded_library.hpp"

#include <hwsplit/config.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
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
    Dl_info file{};
    dladdr(reinterpret_cast<void*>(mpi), &file);
    return version + " (" + file.dli_fname + ")";
}

void stop(const std::string& other) {
    std::fprintf(
        stderr,
        "hwsplit: libhwsplit-mpi was built for %s, but this program uses %s. Build hwsplit "
        "with that MPI's wrapper as MPICC.\n",
        HWSPLIT_BASE_MPI, other.c_str());
    _exit(1);
}

[[gnu::constructor]] void require_one_mpi() {
    const auto layers = loaded_library::named("libhwsplit-mpi");
    version_function* const own = layers.empty() ? nullptr : mpi_of(layers.front());
    if (own == nullptr)
        return;
    for (const loaded_library& library : loaded_library::named("libmpi"))
        if (auto* const other = mpi_of(library); other != nullptr && other != own)
            stop(name_of(other));
    if (hwsplit::ompi::base::is_another_release(name_of(own)))
        stop(name_of(own));
    // A Fortran program needs its MPI only indirectly, so the layer's may have been loaded in its
    // place.
    if (const char* stem = hwsplit::ompi::base::library_of_each_release())
        if (const auto copies = loaded_library::named(stem); copies.size() > 1)
            stop(std::string("parts of two releases, ") + copies[0].path() + " and " +
                 copies[1].path());
}

} // namespace
