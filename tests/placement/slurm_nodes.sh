#!/usr/bin/env bash
# slurm_nodes.sh WHERE FAKE_GPU_DRIVER: a real Slurm with two nodes.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
source "$PINTICK_SOURCE/tests/support/slurm_hosts.sh"
where=$1
need_cpus 2
cat >prolog <<PROLOG
#!/bin/sh
[ -e $PWD/prolog_wanted ] || exit 0
OMP_NUM_THREADS=1 $PINTICK check --output $PWD/prolog-\$SLURMD_NODENAME.json
PROLOG
chmod +x prolog
start_slurm 2 "Prolog=$PWD/prolog"
export PMIX_MCA_gds=hash OMPI_MCA_btl=self,vader,tcp OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1
srun() { on_cluster srun "$@"; }
install -D "$2" gpus/libcuda.so.1

touch prolog_wanted
srun -N1 -w node0 true
expect_json prolog-node0.json '.processes | length == 1'
rm prolog_wanted

for mpi in none pmix cray_shasta; do
  srun --mpi=$mpi -N2 -n4 --ntasks-per-node=2 "$PINTICK" run -- "$where" | sort >masks
  for node in 1,2 3,4; do
    sed -n "${node}p" masks >node_masks
    expect_apart 2 "0-$(($(nproc --all) - 1))" node_masks
  done
  LD_LIBRARY_PATH=$PWD/gpus srun --mpi=$mpi --label -N2 -n4 --ntasks-per-node=2 "$PINTICK" run --gpu -- \
    printenv CUDA_VISIBLE_DEVICES >chosen
  expect_equal "$(sort chosen | paste -sd ' ')" '0: 0 1: 1 2: 0 3: 1'
done

# One process needs no MPI.
export OMP_NUM_THREADS=1
for command in check 'doctor --seconds 1' 'bench dgemm --size 64 -i 3' 'bench stream --size 1M -i 3' 'bench noise --seconds 0.1'; do
  read -ra words <<<"$command"
  expect_status 0 srun --mpi=none -n1 "$PINTICK" "${words[@]}" --format json
  expect_json out 'all(.findings[]; .id != "wrong-launcher")'
done
expect_status 0 srun --mpi=none -N2 -n2 "$PINTICK" check --no-mpi --output alone.json
expect_alarms alone.json
expect_json alone.rank1.json '.processes[0].host == "node1"'

srun --mpi=none -N2 -n2 "$PINTICK" check --output fault.json
expect_alarms fault.json wrong-launcher
read -ra advice < <(advised fault.json wrong-launcher)
"${advice[@]}" -N2 -n2 "$PINTICK" check --output cured.json
expect_alarms cured.json
expect_json cured.json '[.processes[].host] == ["node0", "node1"]'
sweep=("$PINTICK" bench allreduce -m 8:8 --output sweep.json)
expect_status 1 srun --mpi=none -N2 -n2 "${sweep[@]}"
expect_alarms sweep.json wrong-launcher
expect_status 0 srun --mpi=pmix -N2 -n2 "${sweep[@]}"
expect_json sweep.json 'all(.findings[]; .id != "wrong-launcher")'

# The tasks are no children of srun. It knows them by a port, so both must be on its node.
cat >audit_srun <<'AUDIT'
source "$PINTICK_SOURCE/tests/support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
OMP_NUM_THREADS=2 audit_running 2 srun -w node0 -n2 --cpu-bind=threads "$1" 60
expect_json check.json '[.processes[].rank] == [0, 1] and any(.findings[]; .severity == "warning")'
OMP_NUM_THREADS=1 audit_running 2 srun -w node0 -n2 --cpu-bind=threads "$1" 60
expect_json check.json '[.processes[].rank] == [0, 1]'
expect_alarms check.json
AUDIT
on_node 0 bash audit_srun "$where"
