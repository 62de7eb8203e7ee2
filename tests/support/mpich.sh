# shellcheck shell=bash
# Source it after common.sh. use_mpich points MPIEXEC at Debian's MPICH.
use_mpich() {
  need mpiexec.mpich
  [[ -e $PINTICK_BUILD/lib/pintick/mpich/libpintick_timers.so ]] || skip "pintick was not built for MPICH"
  export MPIEXEC=mpiexec.mpich
}
