#!/usr/bin/env bash
# findings.sh [CASE...]: each cause is named for an ordinary user, and not once its advice is followed.
# shellcheck disable=SC2016 # jq expands these.
source "$(dirname "$0")/../monitor/monitor.sh"
need gfortran mpicc
need_cpus 2
use_ordinary_user
need_sampling
sources=$PINTICK_SOURCE/tests/causes
programs=$PWD
libraries=/usr/lib/$(gcc -print-multiarch)
[[ -e $libraries/libfftw3.so && -e $libraries/openblas-pthread/libblas.so.3 ]] ||
  skip "needs libfftw3-dev and libopenblas0-pthread"
export LD_LIBRARY_PATH=$libraries/openblas-pthread OMP_NUM_THREADS=1

compile gcc faults.c faults_c
compile mpicc ranks.c ranks
compile gfortran faults.f90 faults.o -c -fopenmp -fno-inline
# build_fortran OUTPUT FLAG...: the flags are for the loops.
build_fortran() {
  expect_status 0 gfortran "${@:2}" -c "$sources/loops.f90" -o loops.o
  expect_status 0 gfortran -fopenmp "$programs/faults.o" loops.o -o "$1" -lfftw3 "$LD_LIBRARY_PATH"/lib{lapack,blas}.so.3
}
build_fortran faults -g -O3 -march=native

# get_site FUNCTION FILE MARK: a regular expression for the line of FILE that ends with that comment.
get_site() { echo "$1 .$2:$(grep -n "! $3\$" "$sources/$2" | cut -d: -f1)."; }

# repeat_while_disturbed COMMAND...: repeats a profile that other programs have disturbed. The kernel is still
# busy with an earlier case's files and memory now and then.
repeat_while_disturbed() {
  for _ in {1..5}; do
    "$@"
    [[ $(jq 'any(.findings[]; .id == "disturbed")' report.json) == true ]] || return 0
    sleep 0.2
  done
}

# expect_cause ID REGEX: it is the first finding and the only warning.
expect_cause() {
  expect_alarms report.json "$1"
  expect_finding "$@"
  expect_json report.json ".findings[0].id == \"$1\""
}
expect_clear() {
  expect_alarms report.json
  expect_no_finding "$1"
}
# get_advised_command ID: the first text between backquotes in its advice.
get_advised_command() { jq -r --arg id "$1" '.findings[] | select(.id == $id).advice | split("`")[1]' report.json; }

test_small_io() {
  repeat_while_disturbed profile -- "$programs/faults" records
  expect_cause small-io "$(get_site save_records faults.f90 small-io) makes .* of [0-9.]+ B on average.* write .*/records.txt"
  expect_profile '.split | .io_seconds > 0.3 * add'
  repeat_while_disturbed profile -- "$programs/faults" records fixed
  expect_clear small-io

  repeat_while_disturbed profile -- "$programs/faults_c" log
  expect_cause small-io 'append_log_lines .*/log.txt'
  repeat_while_disturbed profile -- "$programs/faults_c" log fixed
  expect_clear small-io
}

test_io_wait() {
  [[ $(stat -f -c %T .) != tmpfs ]] || skip "needs a file system on a disk"
  repeat_while_disturbed profile -- "$programs/faults_c" checkpoint
  expect_cause io-wait 'write_checkpoint .* of fsync on .*/checkpoint.bin'
  repeat_while_disturbed profile -- "$programs/faults_c" checkpoint fixed
    expect_clear io-wait
  repeat_while_disturbed profile -- "$programs/faults_c" background
  expect_no_finding io-wait
  expect_profile '.io_calls[0] | .call == "fsync" and .site.function == "write_checkpoint"'
}

test_slow_file_system() {
  mkfifo checkpoint.bin
  start_job python3 -c 'import os, time
fifo = os.open("checkpoint.bin", os.O_RDWR)
while os.read(fifo, 65536): time.sleep(0.005)'
  repeat_while_disturbed profile -- "$programs/faults_c" checkpoint fixed
  expect_cause io-wait 'write_checkpoint .* of write on '
}

test_page_faults() {
  repeat_while_disturbed profile -- "$programs/faults" field
  expect_cause page-faults "$(get_site smooth_field faults.f90 page-faults)"
  (
    eval "$(get_advised_command page-faults)"
    repeat_while_disturbed profile -- "$programs/faults" field
  )
  expect_clear page-faults
    repeat_while_disturbed profile -- "$programs/faults_c" huge-pages
  expect_cause page-faults clear_temporary
  repeat_while_disturbed profile -- "$programs/faults" field fixed
  expect_clear page-faults
}

test_memory_growth() {
  (
    ulimit -d $((2 << 20))
    repeat_while_disturbed profile -- "$programs/faults" history
  )
  expect_cause memory-growth 'rank 0 grows steadily.* its ulimit leaves in another [0-9.]+ s'
  # 80 kB in each step of 3 ms, and the time to fill it.
  expect_profile '.ranks[0].metrics.growth_bytes_per_second | . > 16e6 and . < 28e6'
  expect_json report.json ".findings[0].cause | test(\"$(get_site keep_history faults.f90 memory-growth)\")"
  repeat_while_disturbed profile -- "$programs/faults" history fixed
  expect_clear memory-growth
  repeat_while_disturbed profile -- "$programs/faults" table
  expect_clear memory-growth
}

test_lock_contention() {
  local name
  OMP_NUM_THREADS=2 repeat_while_disturbed profile -- "$programs/faults" histogram
  expect_cause lock-contention 'GOMP_critical_name_.*count_histogram'
  expect_profile '.efficiency.parallel < 0.8'
  OMP_NUM_THREADS=2 repeat_while_disturbed profile -- "$programs/faults" histogram fixed
  expect_clear lock-contention
  for name in table random; do
    repeat_while_disturbed profile -- "$programs/faults_c" "$name"
    expect_cause lock-contention 'mutex_lock, called from update_table|random, called from draw_numbers'
    repeat_while_disturbed profile -- "$programs/faults_c" "$name" fixed
    expect_clear lock-contention
  done
    repeat_while_disturbed profile -- "$programs/faults_c" own-lock
  expect_clear lock-contention
}

test_atomics() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
  repeat_while_disturbed profile -- "$programs/faults_c" one-counter
  expect_cause lock-contention 'atomic update., called from count_events'
  repeat_while_disturbed profile -- "$programs/faults_c" counters
  expect_cause false-sharing 'one cache line in count_events'
  repeat_while_disturbed profile -- "$programs/faults_c" counters fixed
  expect_clear 'false-sharing|lock-contention'
}

test_competing_pools() {
  export OMP_NUM_THREADS=2 OPENBLAS_NUM_THREADS=2
  local cpus
  cpus=$("$PINTICK" plan --ranks 1 --threads 2 --format json | jq -r '[.placement[].cpus[0]] | join(",")')
  taskset -pc "$cpus" "$BASHPID" >/dev/null
  repeat_while_disturbed profile -- "$programs/faults" pools
  expect_cause competing-pools 'compete for 2 CPUs.*1 of libopenblas'
  eval "$(get_advised_command competing-pools)"
  repeat_while_disturbed profile -- "$programs/faults" pools
  expect_no_finding competing-pools

  # Beside another job, the same threads are disturbed instead.
  start_job timeout 5 sh -c 'while :; do :; done'
  profile -- "$programs/faults" pools
  expect_no_finding competing-pools
  expect_finding disturbed 'ready to run'
}

test_loops() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
  local site
  site=$(get_site evaluate_polynomial loops.f90 polynomial)
  build_fortran debug -g
  repeat_while_disturbed profile -- ./debug polynomial
  expect_cause unoptimised "$site"
  build_fortran debug
  repeat_while_disturbed profile -- ./debug polynomial
  expect_cause unoptimised evaluate_polynomial

  build_fortran scalar -g -O2 -fno-tree-vectorize -fno-omit-frame-pointer
  repeat_while_disturbed profile -- ./scalar polynomial
  expect_cause scalar-code "$site.*-bit vectors"
  [[ $(get_advised_command scalar-code) == '-O3 -march=native' ]] || fail "the advice is $(get_advised_command scalar-code)"
  repeat_while_disturbed profile -- "$programs/faults" polynomial
  expect_clear 'scalar-code|unoptimised|memory-bound'
  expect_profile '.loops[0] | .code == "vector" and .vector_bits >= 128 and .vector_bits <= .cpu_vector_bits'
  repeat_while_disturbed profile -- ./scalar sum
  expect_profile '.loops[0].code == "reduction"'
  repeat_while_disturbed profile -- ./scalar recurrence
  expect_clear scalar-code
  expect_profile '.loops[0].code == "recurrence"'
}

test_memory_bound() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
  repeat_while_disturbed profile -- "$programs/faults" stream 10000
  expect_clear memory-bound
  expect_profile '.loops[0].footprint_bytes / 160000 - 1 | fabs < 0.2'
  local count
  count=$(jq '.profile.loops[0].cache_bytes * 3 / 16 | floor' report.json)
  repeat_while_disturbed profile -- "$programs/faults" stream "$count"
  expect_alarms report.json
  expect_finding memory-bound "$(get_site add_scaled loops.f90 stream)"
  expect_profile ".loops[0].footprint_bytes / (16 * $count) - 1 | fabs < 0.2"
}

test_slow_fft_size() {
  repeat_while_disturbed profile -- "$programs/faults" transform 2026
  expect_cause slow-fft-size "$(get_site transform_signal faults.f90 slow-fft-size), c2c 2026 .* prime factor 1013"
  repeat_while_disturbed profile -- "$programs/faults" transform "$(jq -r '.findings[0].advice | match("[0-9]+").string' report.json)"
  expect_clear slow-fft-size
  expect_profile ".transforms[0] | .lengths == [2048] and .calls == $(<out)"
}

test_solver() {
  repeat_while_disturbed profile -- "$programs/faults" solver
  expect_profile '.solvers[0] | .callee == "dsyev" and (.site.function | endswith("diagonalise")) and .seconds > 0.3'
}

# The launcher's session directory is private to its user, so these keep the test's own.
test_ranks() {
  PINTICK=${own_pintick:-$PINTICK}
  repeat_while_disturbed profile_ranks 2 -- "$programs/ranks" trajectory
  expect_cause small-io 'write_trajectory .*/trajectory.xyz.* on rank 0. The other ranks wait'
  expect_no_finding imbalance
  repeat_while_disturbed profile_ranks 2 -- "$programs/ranks" trajectory fixed
  expect_clear 'small-io|slow-startup|competing-pools'
    expect_json report.json '.profile.efficiency.parallel >= 0.8 or any(.findings[]; .lost_share > 0)'

  repeat_while_disturbed profile_ranks 2 -- "$programs/ranks" licence
  expect_cause slow-startup 'usleep .asleep. in wait_for_licence'
  repeat_while_disturbed profile_ranks 2 -- "$programs/ranks" helper
  expect_cause competing-pools '1 of poll_queue'
}

run_cases "$@"
