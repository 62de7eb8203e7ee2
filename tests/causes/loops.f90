! Loops that the tests compile with different options.
subroutine evaluate_polynomial(count, x, y)
  integer, intent(in) :: count
  real(8), intent(in) :: x(count)
  real(8), intent(inout) :: y(count)
  integer :: i
  do i = 1, count
    y(i) = ((0.1d0 * x(i) + 0.2d0) * x(i) + 0.3d0) * x(i) + 0.4d0 ! polynomial
  end do
end subroutine

subroutine solve_bidiagonal(count, x, y)
  integer, intent(in) :: count
  real(8), intent(in) :: x(count)
  real(8), intent(inout) :: y(count)
  integer :: i
  do i = 2, count
    y(i) = x(i) - 0.5d0 * y(i - 1)
  end do
end subroutine

subroutine sum_products(count, x, y)
  integer, intent(in) :: count
  real(8), intent(in) :: x(count)
  real(8), intent(inout) :: y(count)
  real(8) :: total
  integer :: i
  total = 0
  do i = 2, count
    total = total + x(i) * y(i)
  end do
  y(1) = total
end subroutine

subroutine add_scaled(count, x, y)
  integer, intent(in) :: count
  real(8), intent(in) :: x(count)
  real(8), intent(inout) :: y(count)
  y = y + 1d-3 * x ! stream
end subroutine
