#!/usr/bin/env bash
# The thunks of aarch64, under emulation. A stub counts the products.
source "$(dirname "$0")/plugins/plugins.sh"
need aarch64-linux-gnu-g++ qemu-aarch64
profiler=$PINTICK_SOURCE/tools/profiler
printf '#include "agent/%s.cpp"\n' binding dladdr fftw gemm gomp io_counters io_hooks loaded_object new_objects ompt >hooks.cpp
cat >>hooks.cpp <<'SOURCE'
#include <cstdio>
namespace pintick::profiler {
std::int64_t start_gemm() { return 1; }
void count_gemm(GemmCall call, std::int64_t) { std::fputc(call.precision, stderr); }
bool fork_team(Team&) { return false; }
void join_team(Team&) {}
void begin_work(Team&, bool, int) {}
void pause_work() {}
void resume_work() {}
void end_work() {}
void note_tasks() {}
ThreadRecord* get_thread_record() { return nullptr; }
std::atomic<Segment*> attached_segment{nullptr};
Segment* attach_segment(bool) { return nullptr; }
void wrap_mpi(LoadedObject&) {}
}
SOURCE
expect_status 0 aarch64-linux-gnu-g++ -std=c++23 -O1 -fPIC -shared -fvisibility=hidden -fno-exceptions -DPINTICK_COMPILED \
  -I "$profiler" -I "$PINTICK_SOURCE/include" hooks.cpp -o hooks.so

compiler=aarch64-linux-gnu-gcc
emulate=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
for flag in "${binding_flags[@]}"; do
  flags=("$flag")
  build_library scalar_blas
  build_library blas_table -lscalar_blas
  build_program pointers pointers -lblas_table -lscalar_blas
  expect_status 0 "${emulate[@]}" ./pointers
  mv out expected
  expect_status 0 "${emulate[@]}" -E "LD_PRELOAD=$PWD/hooks.so" ./pointers
  diff expected out || fail "built with $flag, the program differs under the hooks"
  expect_text err '^dddds$'
done
