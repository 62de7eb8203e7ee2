#!/usr/bin/env bash
# guard.sh FILE_CHANGER: a trial changes nothing outside its directory, as an ordinary user.
# shellcheck disable=SC2016 # The trials' shells expand the variables.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/tune/guard_setup.sh"
remedy="--writable $outside"

# Each system call is refused outside, though the program ignores that, and works inside.
operations=$(file_changer list | paste -sd,)
expect_status 0 "${tune[@]}" --input "$outside" --param "operation=read,$operations" -- file_changer '{operation}' "$outside"
expect_outside_unchanged
expect_json out "[.tuning.trials[] | select(.status == \"refused\" and
  (.reason | test(\"$outside/(file|absent|empty);.* $remedy\"))).params.operation] | sort ==
  (\"$operations\" | split(\",\") | sort)"
expect_json out '.tuning.best.params.operation == "read"'
expect_alarms out failed-trial
verify_all='for operation in $(file_changer list); do
  mkdir -p "$0/$operation/empty" && echo text >"$0/$operation/file" && target=$(realpath "$0/$operation") &&
    rm -f link && file_changer verify "$operation" "$target" || exit; done'
expect_status 0 "${tune[@]}" -- sh -c "$verify_all" inside

# Paths that no argument spells out.
expect_refused() { expect_refusal "refused a write to $1; .*--writable" "${tune[@]}" "${@:2}"; }
expect_refused "$outside/file" -- sh -c 'echo trial >"$0le"' "$outside/fi"
expect_refused "$outside/file" -- sh -c 'echo trial >"$0/file"' ../outside
expect_refused "$outside/file" --input "$outside" -- sh -c 'echo trial >"$0/file"' "$outside"
OUTDIR=$outside expect_refused "$outside/file" -- sh -c 'echo trial >"$OUTDIR/file"'
"${as_user[@]}" tee production.out <<<precious >/dev/null
echo "$PWD/production.out" >input.txt
expect_refused "$PWD/production.out" -- sh -c 'echo trial >"$(cat input.txt)"'
OUTPATH=$PWD expect_refused "$PWD/production.out" -- sh -c 'echo trial >"$OUTPATH/production.out"'
expect_refused "$TMPDIR/file" -- sh -c 'echo trial >"$0/file"' "$TMPDIR"
expect_refused "$outside/file" --launcher "sh -c 'echo trial >$outside/file; exec \"\$@\"' {ranks}" -- true
PMIX_SERVER_TMPDIR=$outside expect_refused "$outside/file" -- sh -c 'echo trial >"$0/file"' "$outside"
# As a Fortran program does that writes to a unit which OPEN could only open for reading.
expect_refusal "open $outside/file only for reading.*$remedy" "${tune[@]}" -- sh -c 'file_changer read "$0"; exit 2' "$outside"
expect_status 0 "${tune[@]}" -- sh -c 'echo trial >&7; true' 7>>"$outside/file"
[[ $(<production.out) == precious ]] || fail "production.out was overwritten"

# What any trial may write, and calls that would change nothing anyway.
expect_status 0 "${tune[@]}" -- sh -ec 'echo text >/dev/null; echo text >/dev/stdout; echo text >"$(mktemp)"
  touch /dev/null; ! mkdir "$0/__pycache__"; rm "$(mktemp -p /dev/shm)"; mkdir -p "$0/empty"; rm -f "$0/absent"; cat "$0/file"' "$outside"
expect_outside_unchanged
expect_no_temporary_files

# A working directory in shared memory is still the user's.
shared=$("${as_user[@]}" mktemp -d -p /dev/shm)
at_exit "rm -rf '$shared'"
(cd "$shared" && OUTPATH=$PWD expect_refused "$shared/file" -- sh -c 'echo trial >"$OUTPATH/file"')

# The program gets signals, and its end is reported as it was.
expect_refusal 'ended with status 3' "${tune[@]}" -- sh -c 'exit 3'
expect_refusal 'ended with signal 11' "${tune[@]}" -- sh -c 'kill -SEGV $$'
expect_status 0 "${tune[@]}" --step 'step (\S+)' --steps 1:1 -- \
  sh -c 'trap "touch file && echo stopped; exit" TERM; echo step 1; sleep 60 & wait'
expect_text "$(jq -r '.tuning.trials[0].log' out)" stopped

install -m 111 "$(command -v file_changer)" ../execute_only
expect_refusal 'execute-only.*--writable /' "${tune[@]}" -- ../execute_only write "$outside"
expect_refusal 'pass --writable /' file_changer without-seccomp "${tune[@]}" -- file_changer write "$outside"
expect_outside_unchanged
expect_refusal 'name an existing directory' "${tune[@]}" --writable missing -- true
expect_status 0 "${tune[@]}" --writable ../outside -- file_changer verify write "$outside"
expect_text "$outside/file" trial
expect_status 0 file_changer without-seccomp "${tune[@]}" --writable / -- file_changer verify rmdir "$outside"
