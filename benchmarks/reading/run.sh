#!/usr/bin/env bash
# run.sh PINTICK: time and memory of `pintick report` at a tenth of the limits and near them.
set -euo pipefail
pintick=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Each writes an input of about $1 units.
osu_tables() {
  awk -v n="$1" 'BEGIN { for (; n > 0; n -= 25) {
    print "# OSU MPI Bandwidth Test v5.6.2\n# Size      Bandwidth (MB/s)"
    for (size = 1; size <= 4194304; size *= 2) printf "%-10d%18.2f\n", size, size / (1 + size / 1e4) } }'
}
one_csv() {
  awk -v n="$1" 'BEGIN { print "size,latency (us)"; for (i = 1; i < n; i++) printf "%d,%.2f\n", i, 1 + i / 1e4 }'
}
prose() {
  awk -v n="$1" 'BEGIN { for (; n > 0; n -= 5) print "Dear all, it is slow with more ranks than " n }'
}
json_links() {
  awk -v n="$1" 'BEGIN { printf "{\"format\": \"pintick/1\", \"links\": ["
    for (i = 0; i < n / 2.5; i++)
      printf "%s{\"from\": \"n%d\", \"to\": \"n%d\", \"latency\": 1e-6, \"bandwidth\": 1e10}", i ? "," : "", i / 900, i % 900
    print "]}" }'
}

printf '%-12s %8s %8s %8s %6s\n' input MB seconds 'peak MB' status
for input in osu_tables one_csv prose json_links; do
  for units in 190000 1900000; do
    "$input" "$units" >data
    status=0
    /usr/bin/time -q -f '%e %M' -o usage "$pintick" report data --format json >/dev/null 2>&1 || status=$?
    read -r seconds kilobytes <usage
    printf '%-12s %8d %8.2f %8d %6d\n' "$input" $(($(wc -c <data) / 1000000)) "$seconds" $((kilobytes / 1000)) "$status"
  done
done
