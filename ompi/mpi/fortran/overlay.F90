! The MPI's own mpi_f08, and what it lacks of MPI 4.1's hardware calls. A module cannot use one of
! its own name, so a first pass, with BASE defined, copies the MPI's under another.
#ifdef BASE
module hwsplit_base_f08
  use mpi_f08
end module
#else
module mpi_f08
  ! gfortran counts a used module's name among the things that it exports.
  use hwsplit_base_f08, hwsplit_base_name => mpi_f08
#ifdef LACKS_MPI_COMM_TYPE_HW_UNGUIDED
  use hwsplit_f08, only: MPI_COMM_TYPE_HW_UNGUIDED
#endif
#ifdef LACKS_MPI_COMM_TYPE_HW_GUIDED
  use hwsplit_f08, only: MPI_COMM_TYPE_HW_GUIDED
#endif
#ifdef LACKS_MPI_COMM_TYPE_RESOURCE_GUIDED
  use hwsplit_f08, only: MPI_COMM_TYPE_RESOURCE_GUIDED
#endif
#ifdef LACKS_MPI_Get_hw_resource_info
  use hwsplit_f08, only: MPI_Get_hw_resource_info
#endif
#ifdef LACKS_MPI_Info_get_string
  use hwsplit_f08, only: MPI_Info_get_string
#endif
end module
#endif
