#!/usr/bin/env bash
# Streams, pipes and devices are written to, and never replaced.
source "$(dirname "$0")/setup.sh"
compile_plain
compile_with_regions
regions=("$PINTICK_BUILD/tests/regions/one_process" names)

plan() { "$PINTICK" plan -o "$1"; }
profile() { "$PINTICK" run --profile -o "$1" -- ./plain plain; }
variable() { PINTICK_OUTPUT=$1 "${regions[@]}"; }
ln -s /dev/stdout link

for writer in plan profile variable; do
  for path in /dev/stdout /dev/stderr /dev/fd/3 link job.log; do
    echo before >job.log
    { "$writer" "$path" && echo after; } >>job.log 2>&1 3>&1
    [[ $(head -1 job.log) == before && $(tail -1 job.log) == after ]] ||
      fail "$writer to $path replaced the log: $(cat job.log)"
    expect_text job.log host
  done
  # Without O_APPEND, what follows must not overwrite the report.
  { echo before && "$writer" /dev/stdout && echo after; } >job.log
  [[ $(head -1 job.log) == before && $(tail -1 job.log) == after ]] || fail "$(cat job.log)"

  mkfifo pipe
  cat pipe >piped &
  "$writer" pipe
  wait $!
  expect_text piped host
  [[ -p pipe ]] || fail "$writer replaced the pipe"
  rm pipe

  ln -sfn "$writer.txt" dangling
  "$writer" dangling
  [[ -L dangling && -s $writer.txt ]] || fail "$writer replaced the link"
done

# A process that is no ancestor writes the log, as slurmstepd does. This shell only feeds it.
for writer in plan profile variable; do
  mkfifo lines
  echo before >job.log
  cat lines >>job.log &
  exec 4>lines
  until [[ /proc/$!/fd/1 -ef job.log ]]; do sleep 0.01; done
  "$writer" job.log 4>&- >/dev/null
  echo after >&4
  exec 4>&-
  wait $!
  rm lines
  [[ $(head -1 job.log) == before && $(tail -1 job.log) == after ]] ||
    fail "$writer replaced another process's log: $(cat job.log)"
  expect_text job.log host
  "$writer" job.log >/dev/null
  ! grep -q '^before' job.log || fail "$writer appended to a file that nobody writes"
done

# On a network file system the writer can be on another host, where this kernel cannot see it.
cat >nfs.c <<'SOURCE'
#include <sys/vfs.h>
int fstatfs(int file, struct statfs* status) { *status = (struct statfs){.f_type = 0x6969}; return 0; }
SOURCE
expect_status 0 cc -shared -fPIC nfs.c -o nfs.so
on_nfs() { LD_PRELOAD=$PWD/nfs.so "$@" >/dev/null; }
for writer in plan profile variable; do
  rm job.log
  echo before | tee job.log >result.json
  on_nfs "$writer" job.log
  [[ $(head -1 job.log) == before ]] || fail "$writer replaced another host's log: $(cat job.log)"
  expect_text job.log host
  on_nfs "$writer" result.json
  expect_json result.json '.format == "pintick/1"'
done
# An earlier report is replaced there, until a job uses it as its log.
on_nfs plan report.txt
cp report.txt first.txt
on_nfs plan report.txt
cmp first.txt report.txt || fail "an earlier report was not replaced; has $PWD extended attributes?"
echo before >report.txt
on_nfs plan report.txt
[[ $(head -1 report.txt) == before ]] || fail "a log that was once a report was replaced"

# The launcher writes the log, and the rank sees only a pipe.
echo before >job.log
# shellcheck disable=SC2094
launch 2 "$PINTICK" run --profile -o job.log -- ./plain plain >>job.log
for line in before 'rank 1: sum 42' MPI_Allreduce; do expect_text job.log "^$line"; done

# Without O_APPEND, the launcher's later lines must not overwrite the report.
plan plan.txt
if [[ $(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null || echo 0) == 0 ]]; then
  # shellcheck disable=SC2016 # The inner shell expands it.
  launch 1 sh -c '"$PINTICK" plan -o job.log; echo after' >job.log
  { cat plan.txt && echo after; } | cmp - job.log || fail "$(cat job.log)"
fi

# Nor must those of tee, which is no ancestor. Where it cannot be traced, the report goes to stderr.
mkfifo lines
tee job.log <lines >/dev/null &
{ echo before && until [[ $(<job.log) == before ]]; do sleep 0.01; done && plan job.log 2>errors && seq 1000; } >lines
wait $!
[[ $(cat job.log errors) == *"$(<plan.txt)"* ]] || fail "tee overwrote the report: $(head job.log)"

# In a shared log the report comes after the program's buffered lines, not inside one.
./with_regions print_lines >at_exit.log 2>&1
"$PINTICK" run --profile -- ./plain print_lines >at_finalize.log 2>&1
for log in at_exit.log at_finalize.log; do
  [[ $(head -1001 "$log" | grep -c '^energy [0-9]* = -15.84452722$') == 1000 ]] || fail "$log is broken up"
  expect_text "$log" '^pintick (region report|profile)'
done

# The program's lines fit under the limit, and the report would not.
(ulimit -f 1 && "$PINTICK_BUILD/tests/regions/one_process" fills-log >job.log 2>&1) || fail "status $?"
[[ $(wc -c <job.log) == 1000 ]] || fail "$(cat job.log)"

# A note with another registry layout points to data that must not be read as a registry.
cat >other_layout.cpp <<'SOURCE'
extern "C" { __attribute__((visibility("hidden"))) const void* other_registry = &other_registry; }
__asm__(".pushsection .note.pintick, \"a\", %note; .balign 4; .long 8, 4, 1; .asciz \"pintick\";"
        ".long other_registry - .; .popsection");
SOURCE
compile mixed -DPINTICK_NO_REGIONS other_layout.cpp
expect_status 0 "$PINTICK" run --profile -o mixed.json -- ./mixed plain
expect_calls mixed.json MPI_Allreduce 1

# A rank that reports alone shares a stream, where a file would get its number.
PMI_SIZE=2 PMI_RANK=1 variable /dev/fd/3 3>job.log
expect_text job.log 'rank1 alone'

mkfifo unread
PINTICK_OUTPUT=unread expect_status 0 timeout 20 "${regions[@]}"
expect_text err "cannot write 'unread'"
expect_text err '^  sleep '

PINTICK_OUTPUT=page.html expect_status 0 "${regions[@]}"
[[ ! -e page.html ]] || fail "text was saved as HTML"
expect_text err 'pintick report FILE.json'

# The launched script changes its directory before the program starts.
mkdir elsewhere
expect_status 0 "$PINTICK" run --profile -o here.json --trace trace.json -- sh -c 'cd elsewhere && ../plain plain'
[[ -s here.json && -s trace.json ]] || fail "the report followed the program to $(ls elsewhere)"
