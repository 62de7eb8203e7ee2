#!/usr/bin/env bash
# Runs from working clusters seldom get a warning, and faults that are planted into them are found.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need_corpus
need xz

mkdir runs
tar -xf "$PINTICK_CORPUS/production_runs.tar.xz" -C runs
mapfile -t files < <(find runs -type f | LC_ALL=C sort)
"$PINTICK_BUILD/tests/report/plant_faults" "${files[@]}" | tee counts

while read -r name count total; do
  case $name in
    warned) ((100 * count <= 8 * total)) || fail "$count of $total runs get a warning" ;;
    *-found) ((100 * count >= 95 * total)) || fail "$name: only $count of $total" ;;
  esac
done <counts
[[ $(grep -c -e '^warned ' -e '-found ' counts) == 4 ]] || fail "a count is missing"
