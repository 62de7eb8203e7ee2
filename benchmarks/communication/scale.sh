#!/usr/bin/env bash
# scale.sh BUILD [HOSTS...]: one rank on each of up to 4,096 simulated hosts.
PINTICK_BUILD=$(realpath "$1")
export PINTICK_BUILD
support=$(realpath "$(dirname "$0")/../../tests/support")
# shellcheck source=../../tests/support/common.sh
source "$support/common.sh"
# shellcheck source=../../tests/support/simgrid.sh
source "$support/simgrid.sh"
counts=("${@:2}")
((${#counts[@]})) || counts=(16 64 256 1024 4096)

echo "ranks synchronise/us  bound/us  barrier/us  rank-0/KiB"
for hosts in "${counts[@]}"; do
  # These settings only make the simulation quicker: fewer messages, and one copy of the program.
  simulate --hosts "$hosts" --cfg smpi/allreduce:redbcast --cfg smpi/gather:ompi_binomial \
    --cfg smpi/scatter:ompi_binomial --cfg smpi/privatization:no --cfg contexts/stack-size:256 \
    scale_benchmark
done
