// The functions that the MPI lacks, under their Fortran names. The others need none: the MPI's own
// Fortran library calls the C function, and so reaches the layer.
#include "ompi/mpi/c/standard.hpp"

#include "hwsplit_build.h"
#include "ompi/mpi/fortran/linkage.hpp"
#include "opal/system/elf_object.hpp"
#include "opal/text/text.hpp"

#include <algorithm>
#include <array>
#include <new>

namespace {

using hwsplit::opal::elf_object;

[[maybe_unused]] bool program_uses_mpi_f08() noexcept try {
    for (const elf_object& object : elf_object::all())
        if (!object.file_name().starts_with("libmpi"))
            for (const auto& entry : object.symbols())
                if (const std::string_view name = object.name_of(entry);
                    entry.st_shndx == SHN_UNDEF && name.starts_with("mpi_") &&
                    name.contains("_f08"))
                    return true;
    return false;
} catch (const std::bad_alloc&) {
    return true;
}

} // namespace

FORTRAN_SUBROUTINE(pmpi_get_hw_resource_info, (MPI_Fint * hw_info, MPI_Fint* ierror)) {
    hwsplit::fortran::give_info(PMPI_Get_hw_resource_info, hw_info, ierror);
}
FORTRAN_ALIAS(mpi_get_hw_resource_info_f90_, pmpi_get_hw_resource_info_f90_)
FORTRAN_ALIAS(mpi_get_hw_resource_info_f08_, pmpi_get_hw_resource_info_f90_)

// The standard's name, for a call without an interface. With mpif.h it has `ierror`. With an
// mpi_f08 that lacks the query, compiled without the overlay, it may not, and `ierror` is garbage.
extern "C" [[gnu::visibility("default")]] void pmpi_get_hw_resource_info_(MPI_Fint* hw_info,
                                                                          MPI_Fint* ierror) {
    const bool has_ierror = BASE_HAS_QUERY != 0 || !program_uses_mpi_f08();
    pmpi_get_hw_resource_info_f90_(hw_info, has_ierror ? ierror : nullptr);
}
FORTRAN_ALIAS(mpi_get_hw_resource_info_, pmpi_get_hw_resource_info_)

#if !BASE_HAS_INFO_GET_STRING
// In Fortran, `buflen` leaves no room for a null character.
FORTRAN_SUBROUTINE(pmpi_info_get_string,
                   (const MPI_Fint* info, const char* key, int* buflen, char* value, int* flag,
                    MPI_Fint* ierror, std::size_t key_length, std::size_t value_length)) {
    // One character more than a key may have, so that the MPI refuses a longer one.
    std::array<char, MPI_MAX_INFO_KEY + 2> name{};
    hwsplit::opal::trimmed({key, key_length}).copy(name.data(), name.size() - 1);
    std::array<char, MPI_MAX_INFO_VAL + 1> text{};
    int room = *buflen < 0 ? *buflen : static_cast<int>(text.size());
    const int code =
        PMPI_Info_get_string(MPI_Info_f2c(*info), name.data(), &room, text.data(), flag);
    if (code == MPI_SUCCESS && *flag != 0) {
        const int wanted = std::min(*buflen, static_cast<int>(value_length));
        if (*buflen > 0)
            std::fill(std::copy_n(text.data(), std::min(wanted, room - 1), value),
                      value + value_length, ' ');
        *buflen = room - 1;
    }
    hwsplit::fortran::finish(ierror, code);
}
FORTRAN_ALIAS(mpi_info_get_string_f90_, pmpi_info_get_string_f90_)
FORTRAN_ALIAS(mpi_info_get_string_f08_, pmpi_info_get_string_f90_)
#endif
