! Standard MPI 4.1 with integer handles, from "use mpi" or, with -DMPIF_H, from mpif.h.
program standard
  use hwsplit
#ifdef MPIF_H
  implicit none
  include 'mpif.h'
#else
  use mpi
  implicit none
#endif
  integer :: hardware, info, node, size, ierror
  character(len=MPI_MAX_INFO_KEY) :: resource

  call MPI_Init(ierror)
  call MPI_Get_hw_resource_info(hardware, ierror)
  call MPI_Info_get_nthkey(hardware, 0, resource, ierror)
  call MPI_Info_create(info, ierror)
  call MPI_Info_set(info, 'mpi_hw_resource_type', resource, ierror)
  call MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_RESOURCE_GUIDED, 0, info, node, ierror)
  call MPI_Comm_size(node, size, ierror)
  print '(i0, 2a)', size, ' in ', trim(resource)
  call MPI_Comm_free(node, ierror)
  call MPI_Info_free(info, ierror)
  call MPI_Info_free(hardware, ierror)
  call MPI_Finalize(ierror)
end program
