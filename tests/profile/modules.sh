#!/usr/bin/env bash
# Each of the profiler's modules exports only its entry point, and needs neither MPI nor a C++ runtime.
source "$(dirname "$0")/../support/common.sh"
need nm readelf
directory=$PINTICK_BUILD/lib/pintick

# check_module PATH EXPORTS [LIBRARY_REGEX]: it may need the C library and those that match.
check_module() {
  local exported
  exported=$(nm -D --defined-only --format=just-symbols "$1" | LC_ALL=C sort | xargs)
  [[ $exported == "$2" ]] || fail "$1 exports: $exported"
  ! readelf -d "$1" | grep NEEDED | grep -Ev "\[(libc|libdl|libpthread|ld-linux.*${3:+|$3})\.so" ||
    fail "$1 needs those libraries"
  # libstdc++ has weak references to the transactional clones of new and delete.
  ! nm -D --undefined-only "$1" | grep -E ' (_Z|_Unwind_|__gxx_|pintick)' | grep -v ' w _ZGTt' ||
    fail "$1 would bind those symbols to the application's definitions"
}

# A preloaded library's dependencies join the global scope, so it has not even libm.
check_module "$directory/libpintick_profile.so" __gmon_start__
for abi_directory in "$directory"/*/; do
  check_module "$abi_directory/libpintick_timers.so" 'pintick_module pintick_module_version'
  ! nm --demangle "$abi_directory/libpintick_timers.so" | grep -E '__cxa_throw|operator new' || fail 'the timers have a C++ runtime'
  check_module "$abi_directory/libpintick_queries.so" 'pintick_module pintick_module_version' libm
done
