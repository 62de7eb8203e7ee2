#!/usr/bin/env bash
# The split by library and function, in a program without MPI.
source "$(dirname "$0")/profile.sh"
need strip
need_sampling
planted=(program=30 blas=25 fft=20 other=15 off_cpu=10)

profile -- "$built/shares"
expect_shares "${planted[@]}"
expect_json report.json '.findings == [] and .regions == [] and .profile.efficiency.parallel == null'
expect_profile '[.functions[:4][] | .name] == ["own_work", "multiply", "transform", "compress"]'
expect_profile '[.libraries[:3][] | [.name, .kind]] ==
  [["shares", "program"], ["libplantedblas.so", "blas"], ["libplantedfftw.so", "fft"]]'

profile -- "$built/shares_with_regions" long
expect_shares "${planted[@]}"
expect_profile '[.functions[:4][] | .region] == ["", "MPI_solver", "MPI_solver", ""]'
expect_region MPI_solver '.calls == 30'
expect_profile '([.libraries[].seconds] | add) / .ranks[0].cpu_seconds - 1 | fabs < 0.05'

strip -o stripped "$built/shares"
profile -- ./stripped
expect_shares "${planted[@]}"
expect_profile '.functions[0] | (.name | test("^stripped[+]0x")) and .library == "stripped"'

expect_status 0 "$built/refuse_sampling" "$PINTICK" run --profile -- "$built/shares"
expect_finding profile-incomplete 'refused sampling'
expect_shares unsampled=90 off_cpu=10
expect_status 0 "$built/refuse_sampling" "$PINTICK" run --profile --sampler signal -- "$built/shares"
expect_json report.json '.findings == []'
expect_shares "${planted[@]}"

# A script's programs share one report.
rm report.json
profile -- sh -c "$built/shares; date; ./stripped; true"
expect_profile '[.libraries[] | select(.kind == "program" and .seconds > 0.1) | .name] | sort == ["shares", "stripped"]'
profile --output - -- sh -c './stripped >data; true'
[[ ! -s data ]] || fail "the report went into the script's data"

PINTICK_OUTPUT='' profile -- "$built/shares"
expect_text err '^  BLAS and LAPACK +2[0-9]\.[0-9]%  #+$'
expect_text err '^own_work +[23][0-9]\.[0-9]%'
profile --output page.html -- true
expect_text page.html '<h1>Profile of true</h1>'
