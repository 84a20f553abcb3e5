! The modules hwsplit and, with F08 defined, hwsplit_f08. They add what the MPI lacks under its
! standard name, and export nothing of the MPI's own, so they go beside mpif.h as well.
! The build defines the values of the split types, and LACKS_ and the name of each thing to add.

#ifdef F08
#define MODULE_NAME hwsplit_f08
#define SPECIFIC(name) name/**/_f08
#define HANDLES import
#define COMM type(MPI_Comm)
#define INFO type(MPI_Info)
#define WIN type(MPI_Win)
#define STATUS integer, optional, intent(out)
#else
#define MODULE_NAME hwsplit
#define SPECIFIC(name) name/**/_f90
#define HANDLES
#define COMM integer
#define INFO integer
#define WIN integer
#define STATUS integer, intent(out)
#endif

module MODULE_NAME
#ifdef F08
  use mpi_f08, only: MPI_Comm, MPI_Info, MPI_Win
#endif
  implicit none
#ifdef F08
  private :: MPI_Comm, MPI_Info, MPI_Win
#endif

  integer, parameter :: HWSPLIT_COMM_TYPE_HW_UNGUIDED = HW_UNGUIDED
  integer, parameter :: HWSPLIT_COMM_TYPE_HW_GUIDED = HW_GUIDED
  integer, parameter :: HWSPLIT_COMM_TYPE_RESOURCE_GUIDED = RESOURCE_GUIDED
#ifdef LACKS_MPI_COMM_TYPE_HW_UNGUIDED
  integer, parameter :: MPI_COMM_TYPE_HW_UNGUIDED = HW_UNGUIDED
#endif
#ifdef LACKS_MPI_COMM_TYPE_HW_GUIDED
  integer, parameter :: MPI_COMM_TYPE_HW_GUIDED = HW_GUIDED
#endif
#ifdef LACKS_MPI_COMM_TYPE_RESOURCE_GUIDED
  integer, parameter :: MPI_COMM_TYPE_RESOURCE_GUIDED = RESOURCE_GUIDED
#endif

#ifdef LACKS_MPI_Get_hw_resource_info
  interface MPI_Get_hw_resource_info
    subroutine SPECIFIC(MPI_Get_hw_resource_info)(hw_info, ierror)
      HANDLES
      INFO, intent(out) :: hw_info
      STATUS :: ierror
    end subroutine
  end interface
#endif

#ifdef LACKS_MPI_Info_get_string
  interface MPI_Info_get_string
    subroutine SPECIFIC(MPI_Info_get_string)(info, key, buflen, value, flag, ierror)
      HANDLES
      INFO, intent(in) :: info
      character(len=*), intent(in) :: key
      integer, intent(inout) :: buflen
      character(len=*), intent(inout) :: value
      logical, intent(out) :: flag
      STATUS :: ierror
    end subroutine
  end interface
#endif

  interface hwsplit_get_hw_resource_info
    subroutine SPECIFIC(hwsplit_get_hw_resource_info)(hw_info, ierror)
      HANDLES
      INFO, intent(out) :: hw_info
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_comm_split_type
    subroutine SPECIFIC(hwsplit_comm_split_type)(comm, split_type, key, info, newcomm, ierror)
      HANDLES
      COMM, intent(in) :: comm
      integer, intent(in) :: split_type, key
      INFO, intent(in) :: info
      COMM, intent(out) :: newcomm
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_comm_split
    subroutine SPECIFIC(hwsplit_comm_split)(comm, resources, key, local, ierror)
      HANDLES
      COMM, intent(in) :: comm
      character(len=*), intent(in) :: resources
      integer, intent(in) :: key
      COMM, intent(out) :: local
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_comm_descend
    subroutine SPECIFIC(hwsplit_comm_descend)(comm, key, local, ierror)
      HANDLES
      COMM, intent(in) :: comm
      integer, intent(in) :: key
      COMM, intent(out) :: local
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_comm_leaders
    subroutine SPECIFIC(hwsplit_comm_leaders)(comm, local, leaders, ierror)
      HANDLES
      COMM, intent(in) :: comm, local
      COMM, intent(out) :: leaders
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_comm_peers
    subroutine SPECIFIC(hwsplit_comm_peers)(comm, local, peers, ierror)
      HANDLES
      COMM, intent(in) :: comm, local
      COMM, intent(out) :: peers
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_comm_index
    subroutine SPECIFIC(hwsplit_comm_index)(comm, local, index, count, ierror)
      HANDLES
      COMM, intent(in) :: comm, local
      integer, intent(out) :: index, count
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_locate
    subroutine SPECIFIC(hwsplit_locate)(resource, index, count, ierror)
      character(len=*), intent(in) :: resource
      integer, intent(out) :: index, count
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_describe
    subroutine SPECIFIC(hwsplit_describe)(resource, os_index, bytes, ierror)
      use, intrinsic :: iso_c_binding, only: c_long_long
      character(len=*), intent(in) :: resource
      integer, intent(out) :: os_index
      integer(c_long_long), intent(out) :: bytes
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_share
    subroutine SPECIFIC(hwsplit_share)(comm, resource, count, ierror)
      HANDLES
      COMM, intent(in) :: comm
      character(len=*), intent(in) :: resource
      integer, intent(out) :: count
      STATUS :: ierror
    end subroutine
  end interface

  ! c_intptr_t is MPI_ADDRESS_KIND.
  interface hwsplit_win_allocate_shared
    subroutine SPECIFIC(hwsplit_win_allocate_shared)(comm, resources, bytes, base, local, win, &
                                                     ierror)
      use, intrinsic :: iso_c_binding, only: c_intptr_t, c_ptr
      HANDLES
      COMM, intent(in) :: comm
      character(len=*), intent(in) :: resources
      integer(c_intptr_t), intent(in) :: bytes
      type(c_ptr), intent(out) :: base
      COMM, intent(out) :: local
      WIN, intent(out) :: win
      STATUS :: ierror
    end subroutine
  end interface

  ! The dimensions are in the order of MPI_Cart_create.
  interface hwsplit_cart_create
    subroutine SPECIFIC(hwsplit_cart_create)(comm, ndims, dims, periods, mesh, cart, ierror)
      use, intrinsic :: iso_c_binding, only: c_double
      HANDLES
      COMM, intent(in) :: comm
      integer, intent(in) :: ndims
      integer, intent(inout) :: dims(ndims)
      logical, intent(in) :: periods(ndims)
      real(c_double), optional, intent(in) :: mesh(ndims)
      COMM, intent(out) :: cart
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_cart_traffic
    subroutine SPECIFIC(hwsplit_cart_traffic)(cart, resource, mesh, total, most, ierror)
      use, intrinsic :: iso_c_binding, only: c_double
      HANDLES
      COMM, intent(in) :: cart
      character(len=*), intent(in) :: resource
      real(c_double), optional, intent(in) :: mesh(*)
      real(c_double), intent(out) :: total, most
      STATUS :: ierror
    end subroutine
  end interface

  ! `chosen` counts from 0, as the GPU runtimes do.
  interface hwsplit_device_assign
    subroutine SPECIFIC(hwsplit_device_assign)(comm, count, devices, chosen, sharers, ierror)
      HANDLES
      COMM, intent(in) :: comm
      integer, intent(in) :: count
      character(len=*), intent(in) :: devices(*)
      integer, intent(out) :: chosen
      COMM, intent(out) :: sharers
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_report
    subroutine SPECIFIC(hwsplit_report)(comm, ierror)
      HANDLES
      COMM, intent(in) :: comm
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_version
    subroutine SPECIFIC(hwsplit_version)(major, minor, patch, ierror)
      integer, intent(out) :: major, minor, patch
      STATUS :: ierror
    end subroutine
  end interface

  interface hwsplit_last_error
    subroutine SPECIFIC(hwsplit_last_error)(text, length, ierror)
      character(len=*), intent(out) :: text
      integer, intent(out) :: length
      STATUS :: ierror
    end subroutine
  end interface
end module
