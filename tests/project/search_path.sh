#!/usr/bin/env bash
# The command line and the profiler load no library from the working directory, and LD_LIBRARY_PATH
# outranks their own search path.
source "$(dirname "$0")/../support/common.sh"
need readelf

for name in libhwloc.so.15 libstdc++.so.6 libgomp.so.1 libcuda.so.1; do echo 'not a library' >"$name"; done
expect_status 0 "$PINTICK" plan

for file in "$PINTICK" "$(dirname "$PINTICK")"/../lib/pintick/{,*/}*.so; do
  ! readelf -d "$file" | grep -E '\(RPATH\)|\(RUNPATH\).*(\[:|::|:\])' || fail "$file has that search path"
done
