#!/usr/bin/env bash
# launch.sh RANKS COMMAND...: starts unbound ranks under Open MPI or MPICH, on any number of cores.
set -euo pipefail
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
(($1 <= $(nproc))) || export OMPI_MCA_mpi_yield_when_idle=1
exec "$MPIEXEC" --bind-to none -n "$@"
