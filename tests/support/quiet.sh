#!/usr/bin/env bash
# quiet.sh COMMAND...: runs a test that needs a quiet machine. If it fails, it runs again, but only if
# the kernel's counters show that the failed run was disturbed from outside.
set -uo pipefail

# A neighbouring virtual machine can be busy for longer than two runs take.
max_run_count=5
run_number=${PINTICK_TEST_RUN_NUMBER:-1}
((run_number < max_run_count)) || exec "$@"

# A tenth of half a second, which is also where pintick's own rule calls a measurement disturbed.
window_seconds=0.5
lost_ms_in_window=50
# Other programs' share of one CPU over the whole run. An idle machine's daemons stay far below it.
foreign_percent=10
tick_ms=$((1000 / $(getconf CLK_TCK)))
kernel_counters=${PINTICK_TEST_PROC_STAT:-/proc/stat}

# watch_windows FILE PID...: writes to FILE the most CPU time that the hypervisor has taken from one
# CPU, or that one of these processes has used, in one window. It starts no process, and so disturbs
# nothing itself.
watch_windows() {
  local -A before=()
  local file=$1 worst=0 cpu steal never pid line fields
  record_ticks() {
    if (($2 - ${before[$1]:-$2} > worst)); then
      worst=$(($2 - before[$1]))
      echo $((worst * tick_ms)) >"$file"
    fi
    before[$1]=$2
  }
  exec {never}<> <(:)
  while :; do
    while read -r cpu _ _ _ _ _ _ _ steal _ && [[ $cpu == cpu* ]]; do
      [[ $cpu == cpu ]] || record_ticks "$cpu" "$steal"
    done <"$kernel_counters"
    for pid in "${@:2}"; do
      read -r line 2>/dev/null <"/proc/$pid/stat" || continue
      read -ra fields <<<"${line##*) }"
      record_ticks "$pid" $((fields[11] + fields[12]))
    done
    read -rt "$window_seconds" -u "$never"
  done
}

# The CPU time of the processes that were there before the test, and of the children that they have
# reaped. What the test plants is its own doing, and its orphans are reaped by one of our ancestors.
ancestors=' 1 '
for ((pid = PPID; pid > 1; pid = $(awk '/^PPid:/ { print $2 }' "/proc/$pid/status"))); do ancestors+="$pid "; done
others=()
for folder in /proc/[0-9]*; do [[ $folder == "/proc/$$" ]] || others+=("$folder/stat"); done
# Prints each one's id, its parent's and its ticks.
foreign_ticks() {
  { cat "${others[@]}" || true; } 2>/dev/null | sed 's/ (.*) / /' | awk -v ancestors="$ancestors" '
    { print $1, $3, $13 + $14 + (index(ancestors, " " $1 " ") ? 0 : $15 + $16) }'
}
# A process that ends leaves its whole life's time to its parent, if to anyone. The part from before
# the test is taken off that parent only, so that it cannot hide the work of others.
foreign_ms_since() {
  awk -v tick="$tick_ms" '
    NR == FNR { used[$1] = $3; next }
    { parent[$1] = $2; before[$1] = $3 }
    END {
      for (pid in before) {
        for (heir = pid; !(heir in used) && heir in parent; heir = parent[heir]) {}
        if (heir in used) used[heir] -= before[pid]
      }
      for (pid in used) if (used[pid] > 0) sum += used[pid]
      printf "%d", sum * tick
    }' <(foreign_ticks) - <<<"$1"
}
now_ms() { echo $((${EPOCHREALTIME/[.,]/} / 1000)); }

began=$(now_ms)
foreign_before=$(foreign_ticks)
# A daemon's burst is small in a whole run, yet spoils one measurement. Reading every process in each
# window would disturb too, so only those are watched that have used a window's CPU time before.
mapfile -t active_pids < <(awk -v tick="$tick_ms" -v seconds="$window_seconds" \
  '$3 * tick >= 1000 * seconds { print $1 }' <<<"$foreign_before")
lost=$(mktemp)
echo 0 >"$lost"
watch_windows "$lost" "${active_pids[@]}" &
watcher=$!
trap 'kill "$watcher"; rm -f "$lost"' EXIT

"$@"
status=$?
((status != 0 && status != 77)) || exit "$status"

foreign=$(foreign_ms_since "$foreign_before")
took=$(($(now_ms) - began))
evidence="other programs used $foreign ms of CPU in $took ms, and one of them or the hypervisor took up to $(<"$lost") ms in $window_seconds s"
if (($(<"$lost") < lost_ms_in_window && 100 * foreign < foreign_percent * took)); then
  echo "The machine was quiet ($evidence), so the failure stands." >&2
  exit "$status"
fi
echo "The run was disturbed ($evidence), so the test runs again." >&2
kill "$watcher"
rm -f "$lost"
PINTICK_TEST_RUN_NUMBER=$((run_number + 1)) exec bash "$0" "$@"
