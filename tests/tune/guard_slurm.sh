#!/usr/bin/env bash
# guard_slurm.sh MPI_WRITER FILE_CHANGER: the write guard under srun, as an ordinary user.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/slurm_hosts.sh"
need_cpus 2
chmod 755 .
start_slurm 2
source "$PINTICK_SOURCE/tests/tune/guard_setup.sh"

# Only the second node's rank writes, with a static program.
cat >job <<JOB
#!/bin/bash
set -e
tune=(pintick tune --input $outside --threads 1 --ranks 2)
"\${tune[@]}" --output ../static.json --param operation=read,unlink -- \\
  sh -c 'mktemp && { [ \$SLURMD_NODENAME = node0 ] || file_changer {operation} $outside; }'
# The second node's rank leaves a detached process, which holds a lock.
"\${tune[@]}" -- sh -c '[ \$SLURMD_NODENAME = node0 ] || { exec 9<$outside/file; flock 9; setsid sleep 60 >/dev/null 2>&1 & }'
flock --wait 20 $outside/file true
for nodes in 1 2; do
  SLURM_JOB_NUM_NODES=\$nodes "\${tune[@]}" --output ../mpi\$nodes.json --param file=own,$outside/file -- mpi_writer {file}
done
JOB
run_batch_job ../log --uid nobody --gid nogroup --export ALL --nodes 2 --exclusive job
expect_outside_unchanged
expect_no_temporary_files
for result in ../{static,mpi1,mpi2}.json; do
  expect_json "$result" ".tuning | (.command | startswith(\"srun \")) and [.trials[].status] == [\"done\", \"refused\"] and
    (.trials[1].reason | contains(\"$outside/file\") and contains(\"--writable $outside\"))"
done
expect_text "$(jq -r '.tuning.trials[0].log' ../mpi1.json)" 'peer memory is readable'

# A new job has other Slurm variables, and still resumes.
sed -i '/^# The second/,$d' job
run_batch_job ../log --uid nobody --gid nogroup --export ALL --nodes 2 --exclusive job
expect_text ../log 'going on after 2 trials'
