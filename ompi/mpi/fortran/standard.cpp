// The query under its Fortran names. The split needs none: the MPI's own Fortran library calls the
// C function, and so reaches the layer.
#include "ompi/mpi/fortran/linkage.hpp"

extern "C" int PMPI_Get_hw_resource_info(MPI_Info* hw_info); // NOLINT(*-redundant-declaration)

FORTRAN_SUBROUTINE(pmpi_get_hw_resource_info, (MPI_Fint * hw_info, MPI_Fint* ierror)) {
    hwsplit::fortran::give_info(PMPI_Get_hw_resource_info, hw_info, ierror);
}
FORTRAN_ALIAS(mpi_get_hw_resource_info_, pmpi_get_hw_resource_info_)
FORTRAN_ALIAS(mpi_get_hw_resource_info_f08_, pmpi_get_hw_resource_info_)
