! Executes plans of FFTW's C interface a known number of times.
program transforms
  use iso_c_binding
  implicit none
  include "fftw3.f03"
  complex(c_double_complex) :: input(4096) = 0, output(4096)
  real(c_double) :: values(4096) = 0
  type(c_ptr) :: plan
  integer :: i

  plan = fftw_plan_dft_3d(4, 6, 8, input, output, FFTW_FORWARD, FFTW_ESTIMATE)
  do i = 1, 100
    call fftw_execute_dft(plan, input, output)
  end do
  call fftw_destroy_plan(plan)
  plan = fftw_plan_many_dft_r2c(1, [50], 7, values, [50], 1, 50, output, [26], 1, 26, FFTW_ESTIMATE)
  do i = 1, 30
    call fftw_execute_dft_r2c(plan, values, output)
  end do
  call fftw_destroy_plan(plan)
  plan = fftw_plan_guru64_dft(1, [fftw_iodim64(64, 1, 1)], 1, [fftw_iodim64(32, 64, 64)], input, output, &
                              FFTW_FORWARD, FFTW_ESTIMATE)
  call fftw_execute_dft(plan, input, output)
  call fftw_destroy_plan(plan)
end program
