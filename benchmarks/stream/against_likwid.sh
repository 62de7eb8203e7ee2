#!/usr/bin/env bash
# against_likwid.sh PINTICK [ROUNDS]: the best triad against likwid-bench's non-temporal AVX triad,
# in alternating launches on the same working set. Needs likwid and jq.
set -euo pipefail
pintick=$1
rounds=${2:-7}
array_bytes=128000000

ours() {
  "$pintick" bench stream --loop triad --policy compact --threads "$1" --size "$array_bytes" --format json |
    jq '[.series[].points[].value] | max'
}

theirs() {
  likwid-bench -t stream_mem_avx -i 30 -w "N:$((3 * array_bytes))B:$1" 2>/dev/null |
    awk '/^MByte\/s/ { printf "%.0f\n", $2 * 1e6 }'
}

echo "threads  pintick GB/s  likwid GB/s  median ratio"
for threads in 1 2; do
  for ((round = 0; round < rounds; ++round)); do
    echo "[$(ours "$threads"), $(theirs "$threads")]"
  done | jq -rs --arg threads "$threads" '
    def median: sort | .[length / 2 | floor];
    def rounded: . * 100 | round / 100;
    [$threads, (map(.[0] / 1e9), map(.[1] / 1e9), map(.[0] / .[1]) | median | rounded)] | @tsv'
done
