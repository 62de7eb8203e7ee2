! The shape of a plane-wave code: transforms with an all-to-all transpose, projections on atoms, and
! a global sum. docs/tutorials/plane-wave.md profiles, fixes and tunes it.
!   plane_wave [BLOCK]      projects BLOCK atoms at a time, or else one
!   plane_wave balanced     runs without the planted imbalance
!   plane_wave BLOCK FILE   also saves the bands to FILE in each iteration
program plane_wave
  use iso_fortran_env, only: output_unit
  use mpi_f08
  use pintick
  implicit none

  integer, parameter :: dp = kind(1.0d0), waves = 1024, bands = 16, atoms = 960, iterations = 12
  real(dp), parameter :: pi = acos(-1.0_dp)
  complex(dp) :: psi(waves, bands), phase(0:atoms - 1)
  real(dp) :: energy
  integer :: rank, ranks, provided, iteration, first_atom, last_atom, block
  character(len=16) :: argument

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call pintick_pin(MPI_COMM_WORLD, "balanced")
  call read_argument()
  call share_atoms()
  call first_guess()

  call pintick_begin("scf")
  do iteration = 1, iterations
    call transform_bands()
    call transpose_and_back()
    energy = nonlocal_energy()
    call pintick_begin("allreduce")
    call MPI_Allreduce(MPI_IN_PLACE, energy, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
    call pintick_end("allreduce")
    if (rank == 0 .and. command_argument_count() > 1) call save_bands()
    if (rank == 0) print "(a, i0)", "iteration ", iteration
    flush (output_unit)
  end do
  call pintick_end("scf")

  if (rank == 0) print "(a, es13.6)", "energy:", energy
  call pintick_report(MPI_COMM_WORLD)
  call MPI_Finalize()

contains

  subroutine read_argument()
    integer :: status
    call get_command_argument(1, argument)
    block = 1
    if (argument == "" .or. argument == "balanced") return
    read (argument, *, iostat=status) block
    if (status /= 0 .or. block < 1 .or. block > atoms) error stop "give 1 to 960 atoms, or balanced"
  end subroutine

  ! A planted fault: only some atoms are shared out, and the last rank takes all the rest.
  subroutine share_atoms()
    integer :: shared
    shared = atoms / 4
    if (argument == "balanced") shared = atoms
    first_atom = shared * rank / ranks + 1
    last_atom = merge(atoms, shared * (rank + 1) / ranks, rank == ranks - 1)
  end subroutine

  subroutine first_guess()
    integer :: wave, band, atom
    phase = [(exp(cmplx(0, 2 * pi * atom / atoms, dp)), atom=0, atoms - 1)]
    do concurrent(wave=1:waves, band=1:bands)
      psi(wave, band) = cmplx(1.0_dp / (wave + band), 0, dp)
    end do
  end subroutine

  subroutine transform_bands()
    integer :: band
    call pintick_begin("transform")
    !$omp parallel do
    do band = 1, bands
      call pintick_begin("fft")
      call fft(psi(:, band))
      call pintick_add_flops(5 * waves * log(real(waves, dp)) / log(2.0_dp))
      call pintick_end("fft")
    end do
    call pintick_end("transform")
  end subroutine

  ! Radix 2, scaled to keep the norm.
  recursive subroutine fft(values)
    complex(dp), intent(inout) :: values(:)
    complex(dp) :: even(size(values) / 2), odd(size(values) / 2)
    integer :: half, k
    half = size(values) / 2
    if (half == 0) return
    even = values(1::2)
    odd = values(2::2)
    call fft(even)
    call fft(odd)
    odd = odd * [(exp(cmplx(0, -pi * k / half, dp)), k=0, half - 1)]
    values = [even + odd, even - odd] / sqrt(2.0_dp)
  end subroutine

  subroutine transpose_and_back()
    complex(dp), allocatable :: planes(:)
    integer :: share
    share = size(psi) / ranks
    allocate (planes(size(psi)))
    call pintick_begin("alltoall")
    call MPI_Alltoall(psi, share, MPI_DOUBLE_COMPLEX, planes, share, MPI_DOUBLE_COMPLEX, &
                      MPI_COMM_WORLD)
    call MPI_Alltoall(planes, share, MPI_DOUBLE_COMPLEX, psi, share, MPI_DOUBLE_COMPLEX, &
                      MPI_COMM_WORLD)
    call pintick_add_bytes(2 * 16.0_dp * share * ranks)
    call pintick_end("alltoall")
  end subroutine

  function nonlocal_energy() result(total)
    real(dp) :: total
    complex(dp), allocatable :: projectors(:, :)
    integer :: first, count, atom, wave
    total = 0
    call pintick_begin("nonlocal")
    !$omp parallel do private(projectors, count) reduction(+:total)
    do first = first_atom, last_atom, block
      call pintick_begin("project")
      count = min(block, last_atom - first + 1)
      allocate (projectors(count, waves))
      do wave = 1, waves
        do atom = 1, count
          projectors(atom, wave) = phase(modulo(wave * (first + atom - 1), atoms))
        end do
      end do
      total = total + sum(abs(matmul(projectors, psi))**2)
      deallocate (projectors)
      call pintick_add_flops(8.0_dp * count * size(psi))
      call pintick_end("project")
    end do
    call pintick_end("nonlocal")
  end function

  ! A planted fault: each coefficient is a chunk of its own, and so costs a system call.
  subroutine save_bands()
    integer, parameter :: chunk = 1
    character(len=4096) :: path
    integer :: file, wave, band
    call get_command_argument(2, path)
    open (newunit=file, file=path, access="stream", action="write")
    do band = 1, bands
      do wave = 1, waves, chunk
        write (file) psi(wave:wave + chunk - 1, band)
        flush (file)
      end do
    end do
    close (file)
  end subroutine

end program
