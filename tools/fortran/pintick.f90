! Regions, pinning, the placement audit and the report for Fortran. It needs no MPI module: a
! communicator may be the integer of `use mpi` and mpif.h, or the type of `use mpi_f08`.
module pintick
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int, c_int64_t, c_null_char
  implicit none
  private

  public :: pintick_begin, pintick_end, pintick_add_flops, pintick_add_bytes
  public :: pintick_report, pintick_pin, pintick_audit

  ! Two BIND(C) types with the same name and components are one type, so this is mpi_f08's.
  type, bind(c) :: MPI_Comm
    integer(c_int) :: MPI_VAL
  end type

  ! call pintick_report([comm [, status]])
  interface pintick_report
    module procedure report_alone, report_mpi, report_f08
  end interface

  ! call pintick_pin([comm,] policy [, threads] [, exclude_os_core] [, status])
  interface pintick_pin
    module procedure pin_alone, pin_mpi, pin_f08
  end interface

  ! call pintick_audit([comm [, status]])
  interface pintick_audit
    module procedure audit_alone, audit_mpi, audit_f08
  end interface

  interface
    subroutine pintick_add_flops(flops) bind(c, name="pintick_add_flops")
      import :: c_double
      real(c_double), value :: flops
    end subroutine
    subroutine pintick_add_bytes(bytes) bind(c, name="pintick_add_bytes")
      import :: c_double
      real(c_double), value :: bytes
    end subroutine
    subroutine c_begin(name, length) bind(c, name="pintick_detail_begin_padded")
      import :: c_char, c_int64_t
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: length
    end subroutine
    subroutine c_end(name, length) bind(c, name="pintick_detail_end_padded")
      import :: c_char, c_int64_t
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: length
    end subroutine
    subroutine c_report() bind(c, name="pintick_report")
    end subroutine
    integer(c_int) function c_report_mpi(comm) bind(c, name="pintick_report_mpi")
      import :: c_int
      integer(c_int), value :: comm
    end function
    integer(c_int) function c_pin(policy, threads, exclude) bind(c, name="pintick_pin")
      import :: c_char, c_int
      character(kind=c_char), intent(in) :: policy(*)
      integer(c_int), value :: threads, exclude
    end function
    integer(c_int) function c_pin_mpi(comm, policy, threads, exclude) &
        bind(c, name="pintick_pin_mpi")
      import :: c_char, c_int
      character(kind=c_char), intent(in) :: policy(*)
      integer(c_int), value :: comm, threads, exclude
    end function
    integer(c_int) function c_audit() bind(c, name="pintick_audit")
      import :: c_int
    end function
    integer(c_int) function c_audit_mpi(comm) bind(c, name="pintick_audit_mpi")
      import :: c_int
      integer(c_int), value :: comm
    end function
  end interface

contains

  ! Trailing blanks are not part of a name.
  recursive subroutine pintick_begin(name)
    character(len=*), intent(in) :: name
    call c_begin(name, len(name, c_int64_t))
  end subroutine

  recursive subroutine pintick_end(name)
    character(len=*), intent(in) :: name
    call c_end(name, len(name, c_int64_t))
  end subroutine

  subroutine report_alone()
    call c_report()
  end subroutine

  subroutine report_mpi(comm, status)
    integer, intent(in) :: comm
    integer, intent(out), optional :: status
    call give(c_report_mpi(int(comm, c_int)), status)
  end subroutine

  subroutine report_f08(comm, status)
    type(MPI_Comm), intent(in) :: comm
    integer, intent(out), optional :: status
    call give(c_report_mpi(comm%MPI_VAL), status)
  end subroutine

  subroutine pin_alone(policy, threads, exclude_os_core, status)
    character(len=*), intent(in) :: policy
    integer, intent(in), optional :: threads
    logical, intent(in), optional :: exclude_os_core
    integer, intent(out), optional :: status
    call give(c_pin(trim(policy)//c_null_char, count_of(threads), flag_of(exclude_os_core)), status)
  end subroutine

  subroutine pin_mpi(comm, policy, threads, exclude_os_core, status)
    integer, intent(in) :: comm
    character(len=*), intent(in) :: policy
    integer, intent(in), optional :: threads
    logical, intent(in), optional :: exclude_os_core
    integer, intent(out), optional :: status
    call give(c_pin_mpi(int(comm, c_int), trim(policy)//c_null_char, count_of(threads), &
                        flag_of(exclude_os_core)), status)
  end subroutine

  subroutine pin_f08(comm, policy, threads, exclude_os_core, status)
    type(MPI_Comm), intent(in) :: comm
    character(len=*), intent(in) :: policy
    integer, intent(in), optional :: threads
    logical, intent(in), optional :: exclude_os_core
    integer, intent(out), optional :: status
    call pin_mpi(int(comm%MPI_VAL), policy, threads, exclude_os_core, status)
  end subroutine

  subroutine audit_alone()
    call give(c_audit())
  end subroutine

  subroutine audit_mpi(comm, status)
    integer, intent(in) :: comm
    integer, intent(out), optional :: status
    call give(c_audit_mpi(int(comm, c_int)), status)
  end subroutine

  subroutine audit_f08(comm, status)
    type(MPI_Comm), intent(in) :: comm
    integer, intent(out), optional :: status
    call give(c_audit_mpi(comm%MPI_VAL), status)
  end subroutine

  subroutine give(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    if (present(status)) status = outcome
  end subroutine

  integer(c_int) function count_of(threads)
    integer, intent(in), optional :: threads
    count_of = 0
    if (present(threads)) count_of = int(threads, c_int)
  end function

  integer(c_int) function flag_of(wanted)
    logical, intent(in), optional :: wanted
    flag_of = 0
    if (present(wanted)) flag_of = merge(1_c_int, 0_c_int, wanted)
  end function

end module
