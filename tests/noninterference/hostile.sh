#!/usr/bin/env bash
# Each hostile but correct program gives the same output, files and exit status alone, with regions,
# under the profiler, and with both and every option.
source "$(dirname "$0")/setup.sh"
source "$PINTICK_SOURCE/tests/support/mpich.sh"
[[ $mpi_compiler != mpicxx.mpich ]] || use_mpich
compile_plain
compile_with_regions

# program | launch | its exit status | what pintick must still deliver: a file, a call and its count
table='
exception_from_send   | two_ranks      | 0 | report.json MPI_Allreduce 2
exception_from_file   | two_ranks      | 0 | report.json MPI_Allreduce 2
long_jump             | two_ranks      | 0 | report.json MPI_Allreduce 2
error_codes           | two_ranks      | 0 | report.json MPI_Recv 10
attributes            | two_ranks      | 0 | report.json MPI_Send 1
finalize_at_exit      | two_ranks      | 0 | report.json MPI_Allreduce 2
change_folder         | two_ranks      | 0 | report.json MPI_Allreduce 2
fork_children         | two_ranks      | 0 | report.json MPI_Allreduce 2
own_signal_handlers   | saving_on_them | 0 | report.json MPI_Allreduce 2
trap_floating_point   | two_ranks      | 0 | report.json MPI_Allreduce 2
listen_until_finalize | two_ranks      | 0 | report.json MPI_Recv 2
listen_until_abort    | status_only    | 9 | report.rank0.json MPI_Recv 1
fail_at_end           | status_only    | 5 | report.json MPI_Allreduce 2
close_early           | to_stderr      | 0 | stderr MPI_Allreduce 1
close_late            | to_stderr      | 0 | stderr MPI_Allreduce 1
close_everything      | to_stderr      | 0 | stderr MPI_Allreduce 1
plain                 | closed_pipe    | 0 |
plain                 | full_disk      | 0 | stderr MPI_Allreduce 1
limit_file_size       | one_rank       | 0 | report.json MPI_Allreduce 1
any_message           | two_programs   | 0 | report.json MPI_Allreduce 2
any_message           | first_only     | 0 | report.rank0.json MPI_Allreduce 1
plain                 | second_only    | 0 | report.rank1.json MPI_Allreduce 1'

# The launches. `measured` is the command line of a rank, and `alone` that of one without pintick.
limited() { timeout 30 bash "$PINTICK_SOURCE/tests/support/launch.sh" "$@"; }
one_rank() { limited 1 "${measured[@]}"; }
two_ranks() { limited 2 "${measured[@]}"; }
saving_on_them() { PINTICK_REPORT_ON=USR1,TERM two_ranks; }
# The launcher ends the other rank at any moment, and prints process ids.
status_only() { two_ranks >/dev/null; }
two_programs() { limited 1 "${measured[@]}" : -n 1 env "${measured[@]}"; }
first_only() { limited 1 "${measured[@]}" : -n 1 "${alone[@]}"; }
second_only() { limited 1 "${alone[@]}" : -n 1 "${measured[@]}"; }
to_stderr() { PINTICK_OUTPUT='' one_rank; }
full_disk() { PINTICK_OUTPUT=/dev/full one_rank; }
# shellcheck disable=SC2016
closed_pipe() {
  PINTICK_OUTPUT='' limited 1 bash -c 'exec 2> >(:); wait $!; exec "$@"' - "${measured[@]}"
}

# observe DIRECTORY LAUNCH: leaves all that the program did in DIRECTORY/seen, and the reports beside it.
observe() {
  local status=0
  mkdir -p "$1/seen"
  (cd "$1/seen" && PINTICK_OUTPUT=../report.json PINTICK_FORMAT=json "$2") \
    </dev/null >"$1/stdout" 2>"$1/stderr" || status=$?
  sort "$1/stdout" >"$1/seen/stdout"
  echo "$status" >"$1/seen/status"
}

expect_delivered() {
  sed -n '/^{/,$p' "$1/$2" >delivered.json || fail "no $2 for $1: $(cat "$1/stderr")"
  expect_calls delivered.json "$3" "$4"
}

faults=0
while IFS=' |' read -r program how status file call count; do
  [[ -n $program ]] || continue
  # MPICH 4.0 itself aborts in MPI_Finalize if a thread has been inside a call until then.
  [[ $program != listen_until_finalize || $("$MPIEXEC" --version) != *HYDRA* ]] || continue
  alone=("$PWD/plain" "$program")
  for way in alone regions profiler waits; do
    case $way in
      alone) measured=("${alone[@]}") ;;
      regions) measured=("$PWD/with_regions" "$program") ;;
      profiler) measured=("$PINTICK" run --profile -- "${alone[@]}") ;;
      waits) measured=("$PINTICK" run --profile --waits --trace "$PWD/trace.json" --report-on USR2 -- "$PWD/with_regions" "$program") ;;
    esac
    directory=$program.$how.$way
    observe "$directory" "$how"
    (
      [[ $(<"$directory/seen/status") == "$status" ]] ||
        fail "$directory gave status $(<"$directory/seen/status"): $(cat "$directory"/std{out,err})"
      diff -r "$program.$how.alone/seen" "$directory/seen" || fail "$directory differs from the program alone"
      [[ -z $file || $way == alone || $way == regions ]] || expect_delivered "$directory" "$file" "$call" "$count"
    ) || faults=$((faults + 1))
  done
done <<<"$table"
((faults == 0)) || fail "$faults runs went wrong"

# A relative path is taken from where the program started.
expect_calls change_folder.two_ranks.regions/report.rank0.json sum 1
# A call that was left early holds none of the later ones.
for directory in {long_jump,exception_from_send}.two_ranks.profiler; do
  expect_json "$directory/report.json" '[.regions[].path] | sort == [["MPI_Allreduce"], ["MPI_Send"]]'
done
expect_text any_message.first_only.profiler/report.rank0.json 'Not every rank was found to have the profiler'
