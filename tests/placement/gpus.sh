#!/usr/bin/env bash
# GPU identity through a fake driver.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
need jq
export OMP_NUM_THREADS=1
for name in libcuda.so.1 libamdhip64.so libze_loader.so.1; do
  mkdir "$name"
  cp "$1" "$name/$name"
done
gpu_findings() { jq -r '[.findings[] | select(.id | startswith("gpu")) | .severity] | join(" ")' "$1"; }
check=("$PINTICK" check --format json)

"${check[@]}" >real.json
if [[ $(jq '.processes[0].gpus | length' real.json) != 0 ]]; then
  echo "skipped: this machine has a real GPU"
  exit 77
fi
FAKE_GPU_STUB=1 LD_LIBRARY_PATH=$PWD/libcuda.so.1 "${check[@]}" >stub.json
expect_json stub.json '.placement[0].gpu == null'

for name in libamdhip64.so libze_loader.so.1 libcuda.so.1; do
  export LD_LIBRARY_PATH=$PWD/$name
  CUDA_VISIBLE_DEVICES=10 "${check[@]}" >one.json
  uuid=abababab-abab-abab-abab-ababababab0a
  [[ $name != *hip* ]] || uuid=abababab0000000a
  expect_json one.json ".placement[0].gpu == \"GPU-$uuid\""
  expect_json one.json '.processes[0].gpus[0].pci == "000a:c1:00.0"'
done

CUDA_VISIBLE_DEVICES=3 launch 16 "${check[@]}" >shared.json
expect_equal "$(gpu_findings shared.json)" warning
expect_text shared.json '16 ranks on one GPU.*only visibility is known'

launch 16 "$PINTICK" run --gpu --oversubscribe --threads 1 -- "${check[@]}" >own.json
expect_equal "$(gpu_findings own.json)" ''
expect_json own.json '[.placement[].gpu] | unique | length == 16'
"$PINTICK" report own.json >own.txt
expect_text own.txt '16 ranks see 16 distinct GPUs'

FAKE_GPU_NO_UUID=1 launch 2 "$PINTICK" run --near gpu --oversubscribe --threads 1 -- "${check[@]}" >domains.json
expect_json domains.json '[.placement[].gpu] | unique == ["0000:c1:00.0", "0001:c1:00.0"]'

FAKE_GPU_CONTEXT=0 launch 2 "$PINTICK" check >used.txt
expect_text used.txt '2 ranks use 1 distinct GPU'
expect_text used.txt '15 idle'
launch 2 "${check[@]}" >unknown.json
expect_equal "$(gpu_findings unknown.json)" note

# shown VARIABLE OPTION...: what two ranks find in it.
shown() { launch 2 "$PINTICK" run --oversubscribe "${@:2}" -- printenv "$1" | sort | paste -sd ' '; }
expect_equal "$(shown CUDA_VISIBLE_DEVICES --gpus-per-rank 2)" '0,1 2,3'
expect_equal "$(CUDA_VISIBLE_DEVICES=4,5,7,9 shown CUDA_VISIBLE_DEVICES --near gpu --gpus-per-rank 2)" '4,5 7,9'
expect_equal "$(CUDA_VISIBLE_DEVICES=6 shown CUDA_VISIBLE_DEVICES --near gpu)" '6 6'
expect_equal "$(CUDA_VISIBLE_DEVICES=MIG-2,MIG-3 shown CUDA_VISIBLE_DEVICES --near gpu)" 'MIG-2 MIG-3'
CUDA_VISIBLE_DEVICES=6 expect_refusal 'sees 1 GPU, not 2' "$PINTICK" run --gpus-per-rank 2 -- true

# of_tasks OPTION...: what the two tasks of an srun step are shown.
of_tasks() {
  for task in 0 1; do
    SLURM_STEP_ID=0 SLURM_PROCID=$task SLURM_LOCALID=$task SLURM_STEP_TASKS_PER_NODE=2 PINTICK_MASKS=shared \
      "$PINTICK" run --oversubscribe "$@" -- printenv CUDA_VISIBLE_DEVICES
  done | paste -sd ' '
}
for option in --gpu --near=gpu; do
  expect_equal "$(SLURM_GPUS_PER_TASK=1 SLURM_GPU_BIND=none CUDA_VISIBLE_DEVICES=4,5 of_tasks $option)" '4 5'
  expect_equal "$(SLURM_GPUS_PER_TASK=2 CUDA_VISIBLE_DEVICES=4,5,6,7 of_tasks $option)" '4,5 6,7'
  expect_equal "$(SLURM_GPUS_PER_TASK=2 CUDA_VISIBLE_DEVICES=4,5 of_tasks $option)" '4,5 4,5'
done

export LD_LIBRARY_PATH=$PWD/libamdhip64.so
expect_equal "$(ROCR_VISIBLE_DEVICES=4,5 shown ROCR_VISIBLE_DEVICES --gpu)" '4 5'
for variable in HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES; do
  launch 2 env ROCR_VISIBLE_DEVICES=4,5,6 $variable=1,2 "$PINTICK" run --gpu --oversubscribe -- "${check[@]}" >hip.json
  expect_json hip.json '[.placement[].gpu] | unique == ["GPU-abababab00000005", "GPU-abababab00000006"]'
done
FAKE_GPU_NO_UUID=1 launch 2 "$PINTICK" run --gpu --oversubscribe -- "${check[@]}" >hip.json
expect_json hip.json '[.placement[].gpu] | unique == ["0000:c1:00.0", "0001:c1:00.0"]'
