#!/usr/bin/env bash
# case_d.sh LATTICE FAKE_DRIVER. Case D: sixteen ranks are no faster than one, on GPUs that all look alike.
source "$(dirname "$0")/../support/common.sh"
cp "$2" libcuda.so.1
export LD_LIBRARY_PATH=$PWD

speedup='.findings[] | select(.id == "whole-run") | .message |
  capture("lattice updates/s on 16 ranks: speed-up (?<value>[0-9.]+), efficiency") | .value | tonumber'

CUDA_VISIBLE_DEVICES=0 launch 1 "$1" one.json
CUDA_VISIBLE_DEVICES=0 launch 16 "$1" shared.json
"$PINTICK" report shared.json >out
expect_text out '16 ranks use 1 distinct GPU'
"$PINTICK" compare one.json shared.json --format json >out
expect_json out "($speedup) < 2 and any(.findings[]; .id == \"gpu-shared\")"

# shellcheck disable=SC2016 # Each rank's shell expands these.
launch 16 sh -c 'CUDA_VISIBLE_DEVICES=${OMPI_COMM_WORLD_RANK:-$PMI_RANK} exec "$0" own.json' "$1"
"$PINTICK" report own.json >out
expect_text out '16 ranks use 16 distinct GPUs'
"$PINTICK" compare one.json own.json --format json >out
expect_json out "($speedup) > 2 and all(.findings[]; .id != \"gpu-shared\")"
