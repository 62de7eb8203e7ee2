! Two modules have a procedure of the same name.
module density
contains
  subroutine update(total)
    real, volatile :: total
    real :: start, now
    integer :: i
    call cpu_time(start)
    do
      do i = 1, 100000
        total = total + 1
      end do
      call cpu_time(now)
      if (now > start + 0.1) exit
    end do
  end subroutine
end module

module forces
contains
  subroutine update(total)
    use density, only: update_density => update
    real, volatile :: total
    call update_density(total)
    total = total + 1
  end subroutine
end module

program simulation
  use forces
  real, volatile :: total = 0
  call update(total)
end program
