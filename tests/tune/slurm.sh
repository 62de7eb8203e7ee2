#!/usr/bin/env bash
# slurm.sh WHERE: tune in a batch job on two nodes. The line that it prints gives the winner's masks.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/slurm_hosts.sh"
need jq
need_cpus 2
unset OMP_NUM_THREADS
start_slurm 2
mkdir work
# It is quickest on 2 x 2, and prints each rank's host and masks.
cat >work/app <<APP
#!/bin/bash
echo "masks \$SLURMD_NODENAME \$("$1")"
((SLURM_PROCID > 0)) || echo "step \$((SLURM_NTASKS == 2 && OMP_NUM_THREADS == 2 ? 1 : 2 * SLURM_NTASKS))"
APP
cat >job <<JOB
#!/bin/bash
set -e
cd work
export OMP_PROC_BIND=true # A script has its threads bound only on request.
"$PINTICK" tune --ranks 4,2 --threads 1,2 --step 'step (\\S+)' --output ../result.json -- ./app
bash -c "\$(jq -r .tuning.command ../result.json)" >../pasted
JOB
chmod +x work/app
run_batch_job log --nodes 2 --ntasks 4 --exclusive job

expect_alarms result.json
expect_json result.json '.tuning | .best.ranks == 2 and .best.threads == 2 and (.gain.value - 8 | fabs) < 1e-9 and
  (.command | startswith("srun ")) and .trials[0].ranks == 4'
masks() { grep ^masks "$1" | sort; }
winner=$(jq -r 'last(.tuning.trials[] | select(.ranks == 2 and .threads == 2)).log' result.json)
diff <(masks "work/$winner") <(masks pasted)
masks pasted | awk '$2 == "node" $3 && NF == 5 && $5 !~ /[-,]/ { ++pinned } END { exit pinned != 2 }' ||
  fail "there is not one rank on each node, with a pinned second thread: $(cat pasted)"
