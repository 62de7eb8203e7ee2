#!/usr/bin/env bash
# page_real.sh FAKE_DRIVER: the pages of real runs, on a screen, in the dark, on a telephone and on paper.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/report/browser.sh"
source "$PINTICK_SOURCE/tests/support/hosts.sh"
need pw.x mpicc
need_corpus
need_cpus 2
pseudopotential=/usr/share/espresso/pseudo/Si.pz-vbc.UPF
[[ -f $pseudopotential ]] || skip "needs quantum-espresso-data"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

start_hosts 4
for host in 0 1 2 3; do on_host "$host" "hostname nid00$host.compute.cluster.example.org"; done
throttle_link 2 200mbit sends
OMPI_MCA_orte_keep_fqdn_hostnames=1 launch_on_hosts 1 "$PINTICK" doctor --seconds 2 --threads 1 --format html >doctor.html

"$PINTICK" plan --topology "$PINTICK_CORPUS/topologies/tioga-mi250x.xml" --ranks 16 --threads 4 --near gpu -o gpu_plan.html
mkdir driver
cp "$1" driver/libcuda.so.1
LD_LIBRARY_PATH=$PWD/driver CUDA_VISIBLE_DEVICES=3 launch 16 "$PINTICK" check -o gpu_check.html

cp "$pseudopotential" "$PINTICK_CORPUS/silicon.in" .
for ranks in 1 2; do
  launch "$ranks" "$PINTICK" run --profile --bind rank -o "pw$ranks.json" -- pw.x -in silicon.in >log || fail "$(cat log)"
done
rm -rf out # pw.x's directory has the name of the file that expect_status writes.
"$PINTICK" report pw2.json -o profile.html
"$PINTICK" report pw1.json pw2.json -o study.html
expect_status 0 mpicc -O1 -pthread "$PINTICK_SOURCE/tests/profile/messages.c" -o messages
expect_status 0 launch 2 "$PINTICK" run --profile --bind rank -o late_rank.html -- ./messages halo

source "$PINTICK_SOURCE/tests/tune/planted_setup.sh"
expect_status 0 "${tune[@]}" --param mode=usual,quick,slow,crash -o ../tuning.html -- ./planted.sh '{mode}'
cd ..

look_at wide,dark,narrow,print doctor gpu_plan profile tuning
expect_sound wide,dark,narrow,print doctor gpu_plan profile tuning
look_at wide gpu_check late_rank study
expect_sound wide gpu_check late_rank study
expect_json gpu_plan.print.json '.colours | length >= 16'

expect_json doctor.wide.json '.title == "pintick doctor" and (.verdict[1] | contains("nid002.compute.cluster.example.org"))'
expect_picture doctor slow-link '^Link bandwidth'
expect_figure doctor '^Link bandwidth' '.blamed == ["nid002"] and
  ([.labels[] | select(test("B/s") | not)] | unique) == ["nid000", "nid001", "nid002", "nid003"] and
  (.lists[2] | [scan("nid00.\t[^\t]*\t2.\\.. MB/s\t")] | length) == 3'
expect_figure doctor '^dgemm' '[.rows[].name] == ["nid000", "nid001", "nid002", "nid003"]'

expect_figure gpu_plan '^The CPUs' '.caches == 8 and ([.devices[] | select(test("^GPU.*\nranks "))] | length) == 8 and
  ([.cpus[] | select(.sign != "·")] | length == 64 and
    ([map(.sign), map(.colour), map(.sign + .colour)] | all(unique | length == 16)))'
expect_figure gpu_plan '^16 ranks on 8 distinct GPUs' true
expect_picture gpu_check gpu-shared '^16 ranks on 1 distinct GPU'
expect_figure gpu_check '^The CPUs of' 'any(.devices[]; test("^GPU 0003:c1:00.0 [0-9]\nranks 0 1 2 .* 15"))'

expect_json profile.wide.json '.title == "Profile of pw.x -in silicon.in (pw2.json)" and
  .sections[0:6] == ["The whole run", "Findings", "Call stacks", "Ranks", "Functions", "Messages"]'
expect_figure profile '^Where the time' '([.rows[].filled] | add - 1 | fabs) < 0.01'
expect_figure profile '^Efficiency' '[.rows[].name] == ["Parallel", "Load balance", "Communication", "Main phase"]'
expect_figure profile '^MPI calls' ".rows[0].filled - $(jq '.profile | .call_sites[0].seconds / (.split | add)' pw2.json) | fabs < 0.005"
expect_json study.wide.json '.title == "2 launches of pw.x (pw1.json, pw2.json)" and .sections[0] == "Scaling"'
expect_figure study 'by launch$' '[.rows[].name] == ["1 rank", "2 ranks"]'
expect_picture late_rank imbalance '^Time of each rank'
expect_figure late_rank '^Time of each rank' '[.rows[].marks | contains(["imbalance"])] == [false, true]'
expect_figure late_rank '^Who sends' '.lists[0] | test("^to rank 1\t.*\t20 messages")'

expect_json tuning.wide.json '.title == "Launches of ./planted.sh '\''{mode}'\''" and
  (.verdict[0] | test("mode=quick: 2.00 times as fast as .*usual")) and (.verdict[1] | endswith("planted.sh quick"))'
expect_figure tuning '^Time by candidate' '[.rows[] | .filled * 3 | round] == [1, 2, 3, 0] and
  .rows[1].note == "your present launch" and .rows[3].marks == ["failed-trial"]'
expect_figure tuning 'fresh launches' '.rows | length == 6'
