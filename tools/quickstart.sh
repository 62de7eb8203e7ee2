#!/usr/bin/env bash
# On Debian: installs the packages, builds pintick in build/, and times DGEMM on two pinned ranks.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/configure.sh
cmake --build build --target pintick --parallel "$(nproc)"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Open MPI would bind each rank to one core. Unbound, the ranks divide the machine between them.
launch=(mpirun --bind-to none --oversubscribe -n 2)
job=(build/bin/pintick bench dgemm --policy balanced)
(($(nproc) > 1)) || job+=(--oversubscribe)
echo "${launch[*]} ${job[*]}"
"${launch[@]}" "${job[@]}"
