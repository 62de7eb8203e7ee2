#!/usr/bin/env bash
# compare.sh LAUNCHES OURS THEIRS
# Launches two builds of loop_benchmark in turn, and gives the medians of their figures and ratios.
set -euo pipefail

for ((i = 0; i < $1; ++i)); do
  echo "$("$2" pintick) $("$3" pintick)"
done | jq -Rrn '
  def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
  def short: . * 1000 | round / 1000;
  [inputs | split(" ") | map(tonumber)] as $turns |
  def row($name; $at; $scale): [$name] + ([$turns | map(.[$at] * $scale), map(.[$at + 2] * $scale),
    map(.[$at] / .[$at + 2]) | median | short]);
  ["", "ours", "theirs", "ratio"], row("call/ns"; 0; 1e9), row("wait/ms"; 1; 1e3) | @tsv'
