#!/usr/bin/env bash
# calls.sh [mpich]: callers, sizes, peers, the transport, and the list of calls.
source "$(dirname "$0")/profile.sh"
need nm strings "mpif90${1:+.$1}"
use_messages "$@"

expect_status 0 launch 3 "$PINTICK" run --profile -- ./messages ring
expect_profile '[.traffic[] | [.from, .to, .messages, .bytes]] ==
  [[2, 1, 10, 30000], [1, 0, 10, 20000], [0, 2, 10, 10000]]'
expect_profile '[.message_sizes[] | select(.call == "MPI_Sendrecv") | [.most_bytes, .calls]] | sort ==
  [[1024, 5], [2048, 5], [4096, 5]]'
expect_profile '[.call_sites[] | select(.call == "MPI_Bcast") | [.caller, .calls, .bytes]] == [["ring", 3, 9000]]'

rm report.json
expect_status 0 "$PINTICK" run --profile -- sh -c './messages ring; ./messages polls; true'
expect_region MPI_Sendrecv '.calls == 5'
expect_region MPI_Iprobe '.calls == 3000001' report.*.json

for binding in 1 2 3; do
  expect_status 0 "mpif90${1:+.$1}" -DBINDING=$binding "$PINTICK_SOURCE/tests/regions/calls.F90" -o fortran
  expect_status 0 launch 2 "$PINTICK" run --profile -- ./fortran
  expect_profile '[.call_sites[] | select(.call != "MPI_Finalize") | .caller] | unique | IN(["MAIN__"], ["main"])'
done

expect_status 0 launch 2 "$PINTICK" run --profile -- ./messages transpose
expect_no_finding slow-transport
over_tcp() {
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo MPIR_CVAR_NOLOCAL=1 UCX_TLS=self,tcp \
    UCX_NET_DEVICES=lo expect_status 0 launch 2 "$PINTICK" run --profile -- ./messages "$1"
}
over_tcp transpose
expect_json report.json 'any(.findings[]; .id == "slow-transport" and .severity == "warning")'

# On a busy host one rank leaves the report long before the other, which can hang MPICH's MPI_Finalize.
if [[ ${1:-} == mpich ]]; then
  busy=()
  for _ in $(seq "$(nproc)"); do
    timeout 60 sh -c 'while :; do :; done' &
    busy+=($!)
  done
  at_exit "kill ${busy[*]} 2>/dev/null"
  for _ in {1..8}; do over_tcp ring; done
  kill "${busy[@]}"
fi

# The timers also load where MPI is outside the global scope. MPICH, unlike Open MPI, stays outside.
expect_status 0 "mpicc${1:+.$1}" -fPIC -shared "$here/plugins/mpi_plugin.c" -o plugin.so
echo 'int start_mpi(void), stop_mpi(void); __attribute__((constructor)) void run(void) { start_mpi(); stop_mpi(); }' >run.c
expect_status 0 cc -fPIC -shared run.c ./plugin.so -o run.so
profile -- "$PINTICK_BUILD/tests/profile/load_library" ./run.so
expect_region MPI_Barrier '.calls == 1'
# Linked to the program, that constructor runs before the profiler's.
echo 'int main(void) { return 0; }' >main.c
expect_status 0 cc main.c -Wl,--no-as-needed ./run.so ./plugin.so -o in_constructor
profile -- ./in_constructor
expect_region MPI_Barrier '.calls == 1'

# Every function that MPI exports is either timed, or listed as one that returns at once.
exported() { nm -D --defined-only "$1" | awk '$2 ~ /[TW]/ && $3 ~ /^MPI_[A-Z][a-z]/ { print $3 }' | sort -u; }
exported "$(ldd messages | awk '$1 ~ /^libmpi(ch)?\.so/ { print $3 }')" >in_mpi
strings "$(dirname "$PINTICK")/../lib/pintick/libpintick_profile.so" | sed -n 's/^PMPI_/MPI_/p' |
  grep -Evx 'MPI_(|Initialized|Get_library_version|Abi_get_version|Session_init)' | sort -u >timed
expect_text in_mpi "^MPI_Send$"
# MPICH has all of MPI 4.
[[ ${1:-} != mpich || -z $(comm -13 in_mpi timed) ]] || fail "hooks for calls that MPI lacks: $(comm -13 in_mpi timed)"
comm -23 in_mpi timed | sed 's/^MPI_//; s/_c$//' | { grep -Evxf <(grep -v '^#' "$here/local_calls.txt") || true; } >unseen
[[ ! -s unseen ]] || fail "neither in calls.def nor in local_calls.txt: $(cat unseen)"
