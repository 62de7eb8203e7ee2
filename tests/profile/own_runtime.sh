#!/usr/bin/env bash
# own_runtime.sh MPI_COMPILER MPIEXEC: a program with an older C++ runtime than pintick's is fully profiled.
source "$(dirname "$0")/profile.sh"
need g++-12 "$1" "$2"
export MPIEXEC=$2
system_directory=/usr/lib/$(g++-12 -print-multiarch)
read -ra mpi_flags < <("$1" -show | grep -Eo -- ' -[ILl][^ ]+' | grep -v 'cxx$' | xargs)

# check_profile COMMAND...
check_profile() {
  profile_ranks 2 --oversubscribe -- "$@"
  [[ $(grep -Ec '^invalid rank: [1-9][0-9]* profiler frames, 0 with cleanups$' out) == 2 ]] || fail "$(cat out err)"
  # The exception, and not the next MPI call, ended MPI_Send. Otherwise it would count as instant.
  expect_region MPI_Send '.calls == 2 and .seconds.min > 1e-5'
  expect_region MPI_Allreduce '.calls == 2'
  rm -f report.html
  profile_ranks 2 --oversubscribe --output report.html -- "$@"
  expect_text report.html '<html'
  expect_text report.html MPI_Allreduce
}

expect_status 0 g++-12 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -c "$here/own_runtime.cpp" "${mpi_flags[@]}"
expect_status 0 g++-12 own_runtime.o "${mpi_flags[@]}" -o plain
check_profile env LD_LIBRARY_PATH="$system_directory" ./plain
expect_status 0 g++-12 own_runtime.o "${mpi_flags[@]}" -Wl,--disable-new-dtags,-rpath,"$system_directory" -o with_rpath
ldd with_rpath >libraries
expect_text libraries "libstdc\+\+.so.6 => $system_directory/"
check_profile ./with_rpath
