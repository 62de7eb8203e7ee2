! faults CASE [fixed|SIZE]: repeats one step with a planted fault, or its corrected twin.
module steps
  implicit none
  logical :: is_fixed
  integer :: size_argument = 0
  integer, parameter :: output_unit = 10
contains
  subroutine save_records()
    integer :: i
    rewind (output_unit)
    do i = 1, 2000
      write (output_unit, "(i8)") i
      if (.not. is_fixed) flush (output_unit) ! small-io
    end do
  end subroutine

  subroutine smooth_field(step)
    integer, intent(in) :: step
    real(8), allocatable, save :: work(:)
    if (.not. allocated(work)) allocate (work(5000000))
    work = step ! page-faults
    call consume(work)
    if (.not. is_fixed) deallocate (work)
  end subroutine

  subroutine keep_history(step)
    integer, intent(in) :: step
    real(8), pointer :: snapshot(:)
    allocate (snapshot(10000))
    snapshot = step ! memory-growth
    call consume(snapshot)
    call wait_briefly()
    if (is_fixed) deallocate (snapshot)
  end subroutine

    subroutine allocate_grid()
    real(8), allocatable, save :: grid(:)
    allocate (grid(8000000), source=1d0)
    call consume(grid)
  end subroutine

  subroutine fill_table(step)
    integer, intent(in) :: step
    real(8), allocatable, save :: table(:, :)
    if (.not. allocated(table)) allocate (table(50000, 1000))
    table(:, min(step, 1000)) = step
    call consume(table)
    call wait_briefly()
  end subroutine

  subroutine count_histogram()
    integer :: bins(0:15), i
    bins = 0
    if (is_fixed) then
      !$omp parallel do reduction(+:bins)
      do i = 1, 5000000
        bins(modulo(i, 13)) = bins(modulo(i, 13)) + 1
      end do
    else
      !$omp parallel do
      do i = 1, 500000
        !$omp critical (histogram)
        bins(modulo(i, 13)) = bins(modulo(i, 13)) + 1
        !$omp end critical (histogram)
      end do
    end if
    call consume([real(bins(1), 8)])
  end subroutine

  subroutine transform_signal()
    integer(8), save :: plan = 0
    complex(8), allocatable, save :: signal(:), spectrum(:)
    integer, parameter :: forward = -1, estimate = 64
    if (plan == 0) then
      allocate (signal(size_argument), spectrum(size_argument), source=(1d0, 0d0))
      call dfftw_plan_dft_1d(plan, size_argument, signal, spectrum, forward, estimate)
    end if
    call dfftw_execute_dft(plan, signal, spectrum) ! slow-fft-size
    call consume([real(spectrum(1))])
  end subroutine

  subroutine multiply_and_reduce()
    integer, parameter :: order = 160
    real(8), save :: a(order, order) = 1, c(order, order)
    real(8) :: total
    integer :: i
    call dgemm("N", "N", order, order, order, 1d0, a, order, a, order, 0d0, c, order)
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, order
      total = total + sum(sqrt(c(:, i)))
    end do
    call consume([total])
  end subroutine

  subroutine diagonalise()
    integer, parameter :: order = 100
    real(8), save :: a(order, order), values(order), work(100 * order)
    integer :: status
    call random_number(a)
    call dsyev("V", "U", order, a, order, values, work, size(work), status)
    call consume(values)
  end subroutine

  subroutine run_loop(name)
    character(*), intent(in) :: name
    real(8), allocatable, save :: x(:), y(:)
    integer :: repeat
    if (.not. allocated(x)) allocate (x(max(size_argument, 1000)), y(max(size_argument, 1000)), source=0.5d0)
    do repeat = 1, max(1, 100000 / size(x))
      if (name == "polynomial") call evaluate_polynomial(size(x), x, y)
      if (name == "recurrence") call solve_bidiagonal(size(x), x, y)
      if (name == "sum") call sum_products(size(x), x, y)
      if (name == "stream") call add_scaled(size(x), x, y)
    end do
  end subroutine

  subroutine consume(values)
    real(8), intent(in) :: values(*)
    real(8), volatile, save :: sink
    sink = values(1)
  end subroutine

  subroutine wait_briefly()
    real(8) :: start
    start = get_seconds()
    do while (get_seconds() < start + 0.003d0)
    end do
  end subroutine

  real(8) function get_seconds()
    integer(8) :: ticks, rate
    call system_clock(ticks, rate)
    get_seconds = real(ticks, 8) / real(rate, 8)
  end function
end module

program faults
  use steps
  implicit none
  character(len=32) :: name, variant
  real(8) :: start, seconds
  integer :: step, status

  call get_command_argument(1, name)
  call get_command_argument(2, variant)
  is_fixed = variant == "fixed"
  read (variant, *, iostat=status) size_argument
  if (name == "records") open (output_unit, file="records.txt")
    seconds = merge(0.8d0, 0.4d0, name == "pools" .or. size_argument > 1000000)
  if (name == "history" .or. name == "table") seconds = merge(2.1d0, 1.1d0, name == "history" .and. .not. is_fixed)
  if (name == "history") call allocate_grid()
  start = get_seconds()
  step = 0
  do while (get_seconds() < start + seconds)
    step = step + 1
    select case (name)
    case ("records"); call save_records()
    case ("field"); call smooth_field(step)
    case ("history"); call keep_history(step)
    case ("table"); call fill_table(step)
    case ("histogram"); call count_histogram()
    case ("transform"); call transform_signal()
    case ("pools"); call multiply_and_reduce()
    case ("solver"); call diagonalise()
    case default; call run_loop(trim(name))
    end select
  end do
  print "(i0)", step
end program
