#!/usr/bin/env bash
# Joining the files of 4,096 ranks keeps the split, the functions, the stacks and the products.
source "$(dirname "$0")/monitor.sh"
need python3
need_sampling

compile mpicc mpi_job.c gemm_job -DWITH_GEMM -l:libblas.so.3
expect_status 7 launch 2 "$PINTICK" run --profile --bind rank -o r.json -- ./gemm_job abort
# Parsing dominates the test's time, so the lists keep only their longest rows.
jq '.regions = [] | .profile |= (.functions[3:] = [] | .stacks[3:] = [] |
  .libraries = [] | .lines = [] | .library_calls = [] | .call_sites = [])' r.rank0.json >small.json
python3 "$sources/simulate_ranks.py" small.json 4096
# The usual limit, which is lower than the number of files.
ulimit -n 1024
expect_status 0 "$PINTICK" report simulated.rank*.json -o joined.json
expect_same_sums joined.json 4096 small.json
expect_json joined.json '[.profile.ranks[].rank] == [range(4096)] and ([.profile.gemm[].calls] | add) == 409600'
