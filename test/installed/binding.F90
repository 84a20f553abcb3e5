! Every subroutine of the modules, on three ranks. The handles are mpi_f08's with -DF08.
#ifdef F08
#define COMM type(MPI_Comm)
#define INFO type(MPI_Info)
#define WIN type(MPI_Win)
#else
#define COMM integer
#define INFO integer
#define WIN integer
#endif
program binding
  use, intrinsic :: iso_c_binding
#ifdef F08
  use mpi_f08
  use hwsplit_f08
  implicit none
#else
  use hwsplit
  implicit none
  include 'mpif.h'
#endif
  COMM :: world, node, pair, result
  INFO :: hardware
  character(len=300) :: text
  character(len=5) :: value = ' '
  logical :: found, periods(2)
  WIN :: window
  type(c_ptr) :: base
  integer, pointer, volatile :: table(:)
  integer(c_long_long) :: bytes
  integer :: dims(2), place(2), release(3)
  double precision :: total, most
  integer :: rank, own, count, code

  ! Before MPI_Init, an error or an empty info, but no abort.
  call MPI_Get_hw_resource_info(hardware, code)
  if ((code == MPI_SUCCESS) .eqv. (hardware == MPI_INFO_NULL)) error stop 'early query'

  call MPI_Init(code)
  world = MPI_COMM_WORLD
  call MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN, code)
  call MPI_Comm_rank(world, rank, code)

  call hwsplit_get_hw_resource_info(hardware, code)
  call MPI_Info_get_nthkey(hardware, 0, text, code)
  if (text /= 'hwloc://Machine') error stop 'query'
  own = 5
  call MPI_Info_get_string(hardware, trim(text), own, value, found, code)
  if (.not. found .or. own /= 4 .or. value /= 'true') error stop 'get_string'
  call hwsplit_locate(text, own, count, code)
  if (own /= 0 .or. count /= 1) error stop 'locate'

  text = 'L5Cache, Machine'
  call hwsplit_comm_split(world, text, -rank, node, code)
  call MPI_Comm_rank(node, own, code)
  if (own /= 2 - rank) error stop 'split'

  call hwsplit_comm_split_type(world, merge(MPI_UNDEFINED, MPI_COMM_TYPE_SHARED, rank == 0), 0, &
                               MPI_INFO_NULL, pair, code)
  call hwsplit_comm_leaders(world, pair, result, code)
  if ((result /= MPI_COMM_NULL) .neqv. (rank == 1)) error stop 'leaders'
  call hwsplit_comm_peers(world, MPI_COMM_SELF, result, code)
  call MPI_Comm_size(result, count, code)
  if (count /= 3) error stop 'peers'
  call hwsplit_comm_index(world, pair, own, count, code)
  if (own /= merge(MPI_UNDEFINED, 0, rank == 0) .or. count /= 1) error stop 'index'

  call hwsplit_device_assign(world, 2, ['0000:fe:1f.0/a', '0000:FD:1F.0  '], own, result, code)
  if (own /= merge(1, 0, rank < 2)) error stop 'device_assign'

  call hwsplit_version(release(1), release(2), release(3), code)
  write (text, '(i0, 2(".", i0))') release
  print '(2a)', 'release ', trim(text)
  call hwsplit_describe('Machine', own, bytes, code)
  if (bytes <= 0) error stop 'describe'
  call hwsplit_describe('L5Cache ', own, bytes, code)
  if (own /= MPI_UNDEFINED .or. bytes /= 0) error stop 'describe nothing'
  call hwsplit_share(world, 'Machine', count, code)
  if (count /= 1) error stop 'share'
  call hwsplit_comm_descend(world, 0, result, code)
  call MPI_Comm_size(result, count, code)
  if (count /= 1) error stop 'descend'

  call hwsplit_win_allocate_shared(world, 'L5Cache,Machine', 12_MPI_ADDRESS_KIND, base, result, &
                                   window, code)
  call c_f_pointer(base, table, [3])
  call MPI_Win_fence(0, window, code)
  table(rank + 1) = rank + 7
  call MPI_Win_fence(0, window, code)
  if (any(table /= [7, 8, 9])) error stop 'win_allocate_shared'
  call MPI_Win_free(window, code)

  ! The three ranks go along the longer side.
  dims = 0
  call hwsplit_cart_create(world, 2, dims, [.false., .true.], [10d0, 900d0], result, code)
  if (any(dims /= [1, 3])) error stop 'cart_create'
  call MPI_Cart_get(result, 2, dims, periods, place, code)
  if (periods(1) .or. .not. periods(2)) error stop 'periods'
  ! In no instance, each rank counts as its own, and has two faces of 10.
  call hwsplit_cart_traffic(result, 'L5Cache', [10d0, 900d0], total, most, code)
  if (total /= 60 .or. most /= 20) error stop 'cart_traffic'
  dims = [0, 1]
  call hwsplit_cart_create(world, 2, dims, periods, cart=result, ierror=code)
  if (any(dims /= [3, 1])) error stop 'cart_create without a mesh'
  call hwsplit_cart_traffic(result, 'L5Cache', total=total, most=most, ierror=code)
  if (total /= 4 .or. most /= 2) error stop 'cart_traffic without a mesh'

  call hwsplit_comm_split(world, merge('Cor ', 'Core', rank == 1), 0, result, code)
  if (code /= MPI_ERR_ARG .or. result /= MPI_COMM_NULL) error stop 'mistake'
  call hwsplit_last_error(text, count, code)
  if (len_trim(text) /= count .or. index(text, merge('"Cor" ', 'rank 1', rank == 1)) /= 1) &
    error stop 'last_error'
  call hwsplit_report(world, code)
  call MPI_Finalize(code)
end program
