#!/usr/bin/env bash
# The communication kernels and the global start, on a simulated cluster with known properties.
# shellcheck disable=SC2016
source "$PINTICK_SOURCE/tests/support/common.sh"
source "$PINTICK_SOURCE/tests/support/simgrid.sh"
need_simgrid

near='def near(wanted; share): (. / wanted - 1 | fabs) <= share;'

simulate --hosts 128 comm_simulated barrier >barrier.json
expect_json barrier.json '.series[0].points | map(.x) == [2, 4, 8, 16, 32, 64, 128]'
expect_json barrier.json "$near"'.series[0].points | all(.value / (.x | log2) | near(1e-6; 0.05))'

simulate comm_simulated latency >latency.json
expect_json latency.json "$near"'.series[0].points[0].value | near(1e-6; 0.03)'
expect_json latency.json '.series[0].tags | .path == "inter" and .shared == "network"'
simulate --hosts 1 --ranks-per-host 2 comm_simulated latency >within.json
expect_json within.json "$near"'.series[0] | .tags.path == "intra" and (.points[0].value | near(2e-7; 0.05))'

simulate comm_simulated bandwidth >healthy.json
expect_json healthy.json "$near"'.series[0].points | length == 6 and all(.value | near(1e10; 0.03))'
expect_alarms healthy.json
simulate comm_simulated bibandwidth >both.json
expect_json both.json "$near"'.series[0].points | all(.value | near(2e10; 0.03))'
simulate --hosts 3 --slow-link 1:0.5 comm_simulated bandwidth >half.json
expect_json half.json "$near"'.series[0].points | all(.value | near(5e9; 0.03))'

simulate --cliff 400000:0.8 comm_simulated bandwidth >cliff.json
expect_json cliff.json '.series[0].points | map(select(.value > 9e9))[-1].x == 393216 and
  map(select(.value < 9e9))[0].x == 425984'

simulate --ranks-per-host 8 --saturating-pairs 4 comm_simulated multipair >pairs.json
expect_json pairs.json "$near"'.series[-1].points | map(.x) == [1, 2, 4, 8] and
  all(.value / ([.x, 4] | min) | near(2.5e9; 0.05))'

# The simulated network moves a message with no help from its ranks.
simulate --hosts 4 comm_simulated overlap >hidden.json
expect_json hidden.json "$near"'.series[0].points[0] | .value as $pure | .metrics |
  .overlap_share > 0.97 and (.compute_seconds | near($pure; 0.02)) and (.overall_seconds | near($pure; 0.04))'
simulate --hosts 4 comm_simulated little-overlap >exposed.json
expect_json exposed.json "$near"'.measurements[0] | (.metrics.overlap_share | near(0.25; 0.05)) and
  (.metrics.start_seconds / .time.median | near(0.75; 0.02))'

simulate --hosts 16 --slow-host 11:0.7 comm_simulated arrivals >late.json
expect_json late.json '.findings | map(select(.id == "late-rank"))[0] |
  .hosts == ["node11"] and (.message | startswith("Rank 11 on node11 arrived last in 100%"))'
expect_json late.json '.measurements[0] | .metrics.start_skew_seconds < 1e-7 and
  .hosts[11].last_arrivals >= 12'
simulate --hosts 16 --jitter 0.02 comm_simulated arrivals >even.json
expect_json even.json '.findings | any(.id == "last-arrival") and all(.id != "late-rank")'

simulate comm_simulated late-starts >void.json
expect_json void.json '.measurements[0] | .voided > .time.samples and .ranks[1].late_starts > 0 and
  .metrics.worst_start_skew_seconds == 0'
