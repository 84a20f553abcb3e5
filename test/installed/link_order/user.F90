! user.c in Fortran, with mpif.h or, with -DF08, mpi_f08.
subroutine use_layer() bind(C)
#ifdef F08
  use mpi_f08
  use hwsplit_f08
  implicit none
  type(MPI_Info) :: hardware, info
  type(MPI_Comm) :: group
#else
  use hwsplit
  implicit none
  include 'mpif.h'
  integer :: hardware, info, group
#endif
  integer, parameter :: types(3) = [MPI_COMM_TYPE_HW_GUIDED, MPI_COMM_TYPE_RESOURCE_GUIDED, &
                                    MPI_COMM_TYPE_SHARED]
  character(len=5) :: value
  integer :: sizes(3), length, code, n
  logical :: found

  value = 'none'
  length = len(value)
  sizes = 0
  call MPI_Get_hw_resource_info(hardware, code)
  call MPI_Info_get_string(hardware, 'hwloc://Machine', length, value, found, code)
  call MPI_Info_create(info, code)
  call MPI_Info_set(info, 'mpi_hw_resource_type', 'hwloc://Machine', code)
  do n = 1, 3
    call MPI_Comm_split_type(MPI_COMM_WORLD, types(n), 0, info, group, code)
    if (group /= MPI_COMM_NULL) call MPI_Comm_size(group, sizes(n), code)
  end do
  print '(a, 3(1x, i0))', trim(value), sizes
end subroutine
