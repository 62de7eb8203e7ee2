#!/usr/bin/env bash
# On a disk with no room for the report, the program's file and the last good report stay whole.
source "$(dirname "$0")/setup.sh"
need_root
need unshare
unshare --mount true || skip "cannot make a mount namespace"
compile_with_regions
mkdir disk

cat >on_small_disk <<SCRIPT
mount -t tmpfs -o size=$((2 * $(getconf PAGESIZE))) none disk && cd disk && echo good >report.json &&
  PINTICK_OUTPUT=report.json PINTICK_TRACE=trace.json "\$@" && cp ./* ../kept/
SCRIPT
mkdir kept
# The trace would fit in the last free block, which the program's buffered result needs.
expect_status 0 unshare --mount sh on_small_disk ../with_regions plain
[[ $(ls kept) == $'report.json\nresult0' && $(cat kept/*) == $'good\n42' ]] || fail "$(tail kept/*)"
expect_text err 'No space left on device'
expect_text err '^sum '

# Nor may the report take that block when it falls back on a log on the same disk.
rm kept/*
expect_status 0 unshare --mount sh on_small_disk sh -c 'exec ../with_regions plain 2>errors'
[[ $(cat kept/result0) == 42 ]] || fail "the result was lost"
