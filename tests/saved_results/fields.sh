#!/usr/bin/env bash
# Every command still writes each JSON field that the fixtures have.
source "$(dirname "$0")/../support/common.sh"
need jq
export LC_ALL=C

list_benchmarks() {
  "$PINTICK" bench --help | awk '/^Subcommands:/ { on = 1 } /^$/ { on = 0 } on && /^  [a-z]/ { print $1 }'
}

# curve AXIS HEADING FORMULA: a table, with x from 2 to 4 Mi for sizes and to 128 for ranks.
curve() {
  awk -v axis="$1" -v heading="$2" "BEGIN {
    print axis \",\" heading
    for (x = 2; x <= (axis == \"Size\" ? 4194304 : 128); x *= 2) printf \"%d,%.3f\n\", x, $3
  }"
}

# Saves a short result of every command, and of the library, in the working directory.
save_results() {
  need_cpus 2
  local kernel table program=$PINTICK_BUILD/examples/c_regions/c_regions
  bench() { launch "$1" "$PINTICK" bench "${@:2}" --output "bench-$2.json"; }

  "$PINTICK" plan --topology 'pack:2 core:2 pu:2' --ranks 2 --threads 2 --output plan.json
  OMP_NUM_THREADS=1 launch 2 "$PINTICK" check --output check.json
  launch 2 "$PINTICK" doctor --seconds 2 --output doctor.json
  for kernel in $(list_benchmarks); do
    case $kernel in
      barrier) bench 2 barrier -i 20 ;;
      copy | memory-latency) bench 1 "$kernel" -m 4K:8K -i 8 --threads 1 ;;
      core-latency) bench 1 core-latency -i 8 --cpus "$(jq -r '.processes[0].launch_mask[:2] | join(",")' check.json)" ;;
      dgemm) bench 2 dgemm --size 64 -i 8 --threads 1 ;;
      noise) bench 1 noise --seconds 0.1 --threads 1 ;;
      plane-wave) bench 2 plane-wave --size 256K -i 8 --threads 1 ;;
      stream) bench 1 stream --size 1M -i 8 --threads 1 --loop triad ;;
      halo) bench 2 halo --size 64 -i 20 --arrivals ;;
      *) bench 2 "$kernel" --size 64 -i 20 ;;
    esac
  done

  PINTICK_OUTPUT=regions.json launch 2 "$program" >/dev/null
  launch 2 "$PINTICK" run --profile --output profile.json -- "$program" >/dev/null
  launch 2 "$PINTICK" run --profile --waits --output profile-waits.json -- "$program" >/dev/null

  "$PINTICK_BUILD/tests/saved_results/save_from_library"

  curve Size 'Bandwidth (MB/s)' 'x / (1.2 + x / 12e3)' >healthy.txt
  curve Size 'Bandwidth (MB/s)' 'x / (1.2 + x / 12e3) / (x >= 524288 ? 1.6 : 1)' >cliff.txt
  curve Ranks 'Barrier (us)' '2 * log(x) / log(2) * (x >= 32 ? 5 : 1)' >scaling-break.txt
  for table in healthy cliff scaling-break; do
    "$PINTICK" report "$table.txt" --path inter --output "report-$table.json"
  done
  "$PINTICK" compare healthy.txt cliff.txt --output compare-curves.json
  "$PINTICK" compare profile.json profile-waits.json --output compare-profiles.json
  # One machine has no links between hosts, so these are synthetic.
  jq -n '{format: "pintick/1", about: {title: "Two hosts"},
    links: [{from: "a", to: "b", latency: 1.2e-6, bandwidth: 12e9}]}' |
    "$PINTICK" report --output report-links.json
  rm ./*.txt
}

save_results
for file in "$PINTICK_SOURCE"/tests/fixtures/results/pintick-1/*.json; do
  name=${file##*/}
  lost=$(jq -r --arg name "$name" --slurpfile old "$file" -f "$PINTICK_SOURCE/tests/saved_results/lost_fields.jq" "$name")
  [[ -z $lost ]] || fail "fields of $file are missing: $lost"
done
