! The Fortran module with the integer communicators of `use mpi`, and its errors.
program module_calls
  use mpi
  use omp_lib
  use pintick
  implicit none
  character(len=40) :: name = "padded"
  integer :: rank, status, error, cpus

  call pintick_audit(MPI_COMM_WORLD, status)
  if (status /= 1) error stop "an audit before MPI_Init succeeded"
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)

  call pintick_pin(MPI_COMM_WORLD, merge("compact", "tidy   ", rank == 0), status=status)
  if (status /= 1) error stop "one rank's bad policy went unnoticed"
  call pintick_audit(MPI_COMM_WORLD, status)
  if (status /= 0) error stop "the audit failed"

  cpus = omp_get_num_procs()
  call pintick_pin("compact", threads=1)
  call pintick_pin("compact", threads=cpus, status=status)
  if (status /= 0 .or. omp_get_max_threads() /= cpus) error stop "a second pin had fewer CPUs"

  call pintick_begin(name)
  call pintick_add_bytes(8d0)
  call pintick_end("padded")
  call pintick_report(MPI_COMM_WORLD, status)
  if (status /= 0) error stop "the report failed"
  call MPI_Finalize(error)
end program
