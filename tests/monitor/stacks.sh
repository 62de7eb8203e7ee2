#!/usr/bin/env bash
# stacks.sh [CASE...]: call stacks of optimised code without frame pointers, as an ordinary user.
# The programs plant CPU time, which a busy host does not change.
# shellcheck disable=SC2016 # jq expands these.
source "$(dirname "$0")/monitor.sh"
need objcopy strip

use_ordinary_user
need_sampling
compile gcc call_tree.c call_tree
call_tree=$PWD/call_tree
profile -- "$call_tree"
mv report.json baseline.json
baseline=$PWD/baseline.json

# expect_stack_seconds REGEX MIN [MAX]: the time of the stacks whose frames, joined by `;`, match.
expect_stack_seconds() {
  jq -e --arg path "$1" --argjson min "$2" --argjson max "${3:-1e9}" \
    '[.profile.stacks[] | select(.frames | join(";") | test($path)).seconds] | add // 0 | . >= $min and . <= $max' \
    report.json >/dev/null ||
    fail "'$1' does not take $2 to ${3:-any} s in: $(jq -c '.profile.stacks[]' report.json)"
}

# expect_hot_line COMMENT FUNCTION MIN_SECONDS: the line of call_tree.c that ends in COMMENT.
expect_hot_line() {
  local line
  line=$(grep -n "// $1" "$sources/call_tree.c" | cut -d: -f1)
  expect_profile "any(.lines[]; (.file | endswith(\"call_tree.c\")) and .line == $line and
    .function == \"$2\" and .seconds > $3)"
}

expect_call_tree() {
  expect_stack_seconds '^main;solve_system;apply_operator' 0.2 0.45
  expect_stack_seconds '^main;prepare_input;apply_operator' 0.05 0.2
  expect_stack_seconds '^main;solve_system;normalise_inlined' 0.05 0.2
  expect_stack_seconds '^\(incomplete stack\)' 0 0.03
  expect_hot_line 'The hot line' apply_operator 0.25
  expect_hot_line 'The inlined line' normalise_inlined 0.05
}

test_inclusive_time() {
  cp "$baseline" report.json
  expect_call_tree
  expect_profile '.functions | INDEX(.name) | .main.total_seconds as $all | $all > 0.4 and
    .main.seconds < 0.1 * $all and .prepare_input.seconds < 0.1 * $all and
    (.solve_system.total_seconds / $all - 0.8 | fabs < 0.12) and
    (.apply_operator.seconds / $all - 0.8 | fabs < 0.15)'
  expect_status 0 "$PINTICK" report report.json
  head -n 24 out | sed -n '/^hot path/,/^$/p' | tr '\n' ' ' >hot_path
  expect_text hot_path 'main .*> solve_system .*> apply_operator '
  expect_text out '^call_tree.c:[0-9]+ in apply_operator'
}

test_separate_debug_file() {
  objcopy --only-keep-debug "$call_tree" program.debug
  objcopy --strip-all --add-gnu-debuglink=program.debug "$call_tree" program
  profile -- ./program
  expect_call_tree
}

test_stripped_file() {
  strip -o program "$call_tree"
  profile -- ./program
  expect_profile '[.functions[] | select(.library == "program" and .seconds > 0.04)] |
    length == 2 and .[0].name != .[1].name and .[0].seconds > 2 * .[1].seconds'
  expect_stack_seconds '^\(incomplete stack\)' 0 0.03
  expect_profile '.stacks[0].frames | unique | length >= 3'
}

test_cpp_names() {
  local name
  compile g++ names.cpp names
  profile -- ./names
  expect_status 0 "$PINTICK" report report.json
  sed -n '/^function /,/^$/p' out >function_table
  for name in 'scale\(int\)' 'scale\(double\)' 'transform_table.*RowMajor' 'transform_table.*ColumnMajor'; do
    expect_stack_seconds "^main;[^;]*solver::$name" 0.04 0.14
    expect_text function_table "$name"
  done
}

test_fortran_names() {
  compile gfortran modules.f90 modules -fno-inline -fno-optimize-sibling-calls
  profile -- ./modules
  expect_stack_seconds '^main;[^;]+;forces::update;density::update' 0.05
}

# check_worker_stacks COMPILER: each of two threads uses 0.15 s.
check_worker_stacks() {
  compile "$1" call_tree.c program -fopenmp
  OMP_WAIT_POLICY=passive profile -- ./program region
  expect_stack_seconds '^main;open_region;(.*;)?relax_rows' 0.23
}
test_libgomp_workers() { check_worker_stacks gcc; }
test_libomp_workers() { check_worker_stacks clang-22; }

test_library_callers() {
  profile -- "$call_tree" libraries
  expect_stack_seconds '^main;read_zeros;' 0.12
  expect_stack_seconds '^main;allocate_blocks;' 0.1
  expect_profile '[.library_calls[] | select(.caller == "read_zeros" and (.callee | test("read"))).seconds] | add > 0.12'
  expect_profile '[.library_calls[] | select(.caller == "allocate_blocks" and (.callee | test("malloc|free"))).seconds] |
    add > 0.1'
}

# Reads this large leave almost no time in user mode, and so few samples or none.
test_large_reads() {
  for _ in 1 2 3; do
    profile -- "$call_tree" kernel
    expect_stack_seconds '^main;allocate_blocks' 0.1 0.28
    expect_stack_seconds '^main;read_zeros;read$' 0.17
  done
}

# The launcher's session directory is private to its user, so the MPI cases keep the test's own.
test_mpi_wrapper() {
  PINTICK=${own_pintick:-$PINTICK}
  compile mpicc mpi_job.c mpi_job
  profile_ranks 2 -- ./mpi_job wrapper
  expect_stack_seconds '^main;update_density;sum_over_ranks;MPI_Allreduce' 0.15
  expect_profile 'any(.library_calls[]; .callee == "MPI_Allreduce" and .caller == "update_density" and
    .wrapper == "sum_over_ranks" and .seconds > 0.15)'
}

test_startup_and_shutdown() {
  PINTICK=${own_pintick:-$PINTICK}
  compile mpicc mpi_job.c mpi_job
  profile_ranks 2 -- ./mpi_job slow_start
  expect_profile '.startup_seconds >= 1 and .run.seconds.max > .startup_seconds and
    .split.startup_seconds > 1.9 and .shutdown_seconds < .startup_seconds'
  profile_ranks 2 -- ./mpi_job slow_end
  expect_profile '.shutdown_seconds >= 1 and .run.seconds.max > .startup_seconds + .shutdown_seconds'
}

test_compare() {
  profile -- "$call_tree" grown
  expect_status 0 "$PINTICK" compare "$baseline" report.json -o comparison.json
  # On a busy host the baseline's wall time may be no shorter, and then nothing has grown.
  if [[ $(jq -s 'map(.profile.run.seconds.max) | .[1] > 1.5 * .[0]' "$baseline" report.json) == true ]]; then
    expect_json comparison.json \
      'any(.findings[]; .id == "call-path-grew" and (.message | test("main > prepare_input > apply_operator")))'
  fi
  expect_status 0 "$PINTICK" compare "$baseline" "$baseline" -o comparison.json
  expect_json comparison.json 'all(.findings[]; .id != "call-path-grew")'
}

test_folded_export() {
  expect_status 0 "$PINTICK" report "$baseline" --format folded
  ! grep -Ev '^[^;]+(;[^;]+)* [0-9]+$' out || fail "these lines are not folded stacks"
  jq -r '.profile.stacks[].frames | join(";")' "$baseline" | sort >expected
  sed 's/ [0-9]*$//' out | sort | diff expected - || fail "the folded stacks differ from the report's"
  awk '/^main;solve_system/ { part += $NF } { all += $NF } END { exit !(part > 0.65 * all && part < 0.92 * all) }' out ||
    fail "solve_system does not take 80% of: $(cat out)"
}

test_pprof_export() {
  need protoc python3
  expect_status 0 "$PINTICK" report "$baseline" --format pprof -o profile.pb
  gzip --decompress --force --stdout <profile.pb |
    protoc --proto_path="$sources" --decode=Profile pprof.proto >decoded || fail "protoc rejects the export"
  expect_status 0 python3 "$sources/check_pprof.py" decoded "$baseline"
}

run_cases "$@"
