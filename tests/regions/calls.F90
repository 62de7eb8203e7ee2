! The same calls through each Fortran binding: 1 is mpif.h, 2 is mpi and 3 is mpi_f08.
program calls
#if BINDING == 2
  use mpi
#elif BINDING == 3
  use mpi_f08
#endif
  implicit none
#if BINDING == 1
  include "mpif.h"
#endif
  integer :: sent(2) = 1, received(2), i, error

  call MPI_Init(error)
  do i = 1, 5
    call MPI_Alltoall(sent, 1, MPI_INTEGER, received, 1, MPI_INTEGER, MPI_COMM_WORLD, error)
    call MPI_Barrier(MPI_COMM_WORLD, error)
  end do
  call MPI_Allreduce(MPI_IN_PLACE, received, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
  if (any(received /= 2)) error stop
end program
