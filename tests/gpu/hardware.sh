#!/usr/bin/env bash
# hardware.sh OUTPUT_DIRECTORY: the checks that need an NVIDIA GPU, nvcc, CUPTI and PyTorch. It prints
# its measurements, and leaves CUPTI recordings in OUTPUT_DIRECTORY. The profiler must be built.
set -uo pipefail
here=$(cd "$(dirname "$0")" && pwd)
pintick=${PINTICK_BUILD:-$here/../../build}/bin/pintick
mkdir -p "$1" && output_directory=$(realpath "$1") && scratch=$(mktemp -d) || exit
trap 'rm -r "$scratch"' EXIT
cd "$scratch" || exit

failure_count=0
check() { "${@:2}" && echo "passed: $1" || echo "FAILED: $1 ($((++failure_count)))"; }
print_median() { sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }
# record KINDS FILE COMMAND...: without a FILE the records are only counted.
record() { env CUDA_INJECTION64_PATH="$PWD/record.so" RECORD_KINDS="$1" ${2:+RECORD_FILE="$2"} timeout 120 "${@:3}"; }

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
toolkit=$(dirname "$(dirname "$(realpath "$(command -v nvcc)")")")
[[ -e $toolkit/include/cuda.h ]] || toolkit=/usr/local/cuda
cupti_header=$(find -L "$toolkit" -name cupti.h -print -quit)
cupti=$(find -L "$toolkit" -name libcupti.so -print -quit)
for name in planted timing_methods library; do
  nvcc -std=c++20 -O2 -arch=native -I "$here/../../include" "$here/$name.cu" -lcuda -ldl -o "$name" &
done
g++ -O2 -fPIC -shared -I "$toolkit/include" -I "${cupti_header%/*}" "$here/record_activity.cpp" "$cupti" \
  "-Wl,-rpath,${cupti%/*}" -o record.so
wait

echo '== The library'
./library | tee library.txt
check 'the UUID is that of nvidia-smi' grep -qF "gpu $(nvidia-smi --query-gpu=uuid --format=csv,noheader | head -1)" library.txt

echo '== Timing methods, and the median that CUPTI gives for the same kernels'
timeout 120 ./timing_methods
record kernel methods.tsv ./timing_methods >/dev/null
for microseconds in 2 10 100; do
  echo "kernel of $microseconds us: $(awk -v low="$microseconds" '$1 == "kernel" { time = ($3 - $2) / 1000 }
    time > low * 0.9 && time < low * 3 { print time }' methods.tsv | print_median) us"
done

echo '== Planted faults'
for mode in healthy host-bound tiny-kernels sync-each-kernel allocate-each-step pageable pinned managed small-grid; do
  timeout 120 ./planted "$mode"
  step_count=10
  [[ $mode != tiny-kernels && $mode != sync-each-kernel ]] || step_count=1
  [[ $mode != managed ]] || step_count=2
  check "recording $mode" record kernel,memcpy,memset,sync,runtime,unified "$output_directory/$mode.tsv" ./planted "$mode" "$step_count"
done

echo '== Seconds for 100 steps by the kinds recorded: the median of 5 interleaved launches'
kind_lists=(kernel 'kernel,memcpy,sync' 'kernel,memcpy,sync,runtime' 'kernel,memcpy,sync,driver')
for mode in healthy tiny-kernels sync-each-kernel; do
  for _ in {1..5}; do
    ./planted "$mode" 100 >>"$mode.none"
    for kinds in "${kind_lists[@]}"; do record "$kinds" '' ./planted "$mode" 100 2>/dev/null >>"$mode.$kinds"; done
  done
  for kinds in none "${kind_lists[@]}"; do echo "$mode $kinds $(cut -d ' ' -f 5 "$mode.$kinds" | print_median)"; done
done

echo '== PyTorch'
for mode in plain profiled; do
  python3 "$here/torch_step.py" "$mode" 2>/dev/null | tee "$mode.txt"
  echo 'beside another CUPTI client:'
  record kernel,memcpy,memset,sync "$output_directory/torch-$mode.tsv" python3 "$here/torch_step.py" "$mode" 2>&1 | cut -c -200 | tail -6
  check "torch_step.py $mode prints the same under the profiler" \
    diff "$mode.txt" <("$pintick" run --profile --output "$mode.json" -- python3 "$here/torch_step.py" "$mode" 2>/dev/null)
  check 'the profile was written' test -s "$mode.json"
done

echo '== NVML'
python3 "$here/torch_step.py" nvml | tee "$output_directory/nvml.tsv"
((failure_count == 0))
