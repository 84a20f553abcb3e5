! Standard MPI 4.1 with mpi_f08: splits by the first resource, which is the machine.
program standard
  use mpi_f08
  use hwsplit_f08
  implicit none
  type(MPI_Info) :: hardware, info
  type(MPI_Comm) :: node
  character(len=MPI_MAX_INFO_KEY) :: resource
  integer :: size

  call MPI_Init()
  call MPI_Get_hw_resource_info(hardware)
  call MPI_Info_get_nthkey(hardware, 0, resource)
  call MPI_Info_create(info)
  call MPI_Info_set(info, 'mpi_hw_resource_type', resource)
  call MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_RESOURCE_GUIDED, 0, info, node)
  call MPI_Comm_size(node, size)
  print '(i0, 2a)', size, ' in ', trim(resource)
  call MPI_Comm_free(node)
  call MPI_Info_free(info)
  call MPI_Info_free(hardware)
  call MPI_Finalize()
end program
