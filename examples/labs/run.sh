#!/usr/bin/env bash
# run.sh LAB: builds one lab, runs it and draws its result.
set -euo pipefail
labs=$(cd "$(dirname "$0")" && pwd)
build=${PINTICK_BUILD:-$labs/../../build}

lab=${1:-}
lab=${lab//-/_}
if [[ ! -f $labs/$lab.cpp ]]; then
  echo "Choose a lab: $(cd "$labs" && basename -s .cpp ./*.cpp | xargs)" >&2
  exit 2
fi

[[ -f $build/CMakeCache.txt ]] || cmake -S "$labs/../.." -B "$build" --log-level=WARNING >&2
echo "Building the lab, which takes some seconds the first time." >&2
cmake --build "$build" --target "lab_$lab" >/dev/null

ranks=0
[[ $lab != synchronised_start ]] || ranks=2
if [[ $lab == hybrid ]]; then
  cpus=$(env -u OMP_NUM_THREADS nproc)
  ranks=$((cpus < 8 ? cpus : 8))
fi
launch=()
if ((ranks > 0)); then
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  launch=("${MPIEXEC:-mpirun}" --bind-to none -n "$ranks")
fi
exec "${launch[@]}" "$build/examples/labs/lab_$lab"
