# shellcheck shell=bash
# Shared by these tests, whose arguments are the region runtime's library and an MPI compiler.
source "$(dirname "${BASH_SOURCE[0]}")/../support/common.sh"
need jq "$2"
runtime=$1
mpi_compiler=$2

# compile NAME [FLAG...]: hostile.cpp as that program.
compile() {
  expect_status 0 "$mpi_compiler" -std=c++20 -pthread -DOMPI_SKIP_MPICXX -I "$PINTICK_SOURCE/include" \
    "$PINTICK_SOURCE/tests/noninterference/hostile.cpp" -o "$@"
}
compile_plain() { compile plain -DPINTICK_NO_REGIONS; }
compile_with_regions() { compile with_regions "$runtime" -ldl; }

# expect_calls FILE NAME COUNT: over all the places where the report has that region.
expect_calls() { expect_json "$1" "[.regions[] | select(.path[-1] == \"$2\") | .calls] | add == $3"; }
