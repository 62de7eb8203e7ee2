#!/usr/bin/env bash
# What the pages of made-up results show in Chromium.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/report/browser.sh"
here=$PINTICK_SOURCE/tests/report

jq -n --argjson hosts 128 -f "$here/survey.jq" |
  jq '.layouts[0].cpuset = [range(1; 32)] | .placement[-1].cpus = [17]' | "$PINTICK" report --output survey.html
for name in large_profile cores runs; do
  jq -n -f "$here/$name.jq" >"$name.json"
  "$PINTICK" report "$name.json" --output "$name.html"
done

# curve PATH LARGEST_SIZE VALUE: VALUE is a jq filter of the size.
curve() {
  jq -n "{format: \"pintick/1\", series: [{name: \"bandwidth\", x: \"bytes\", unit: \"B/s\", tags: {path: \"$1\"},
    points: [range(1 + ($2 | log2)) | pow(2; .) | {x: ., value: ($3)}]}]}"
}
rising='([., 1024] | min) * 1.2345678e7'
curve inter 4194304 "if . == 8192 then 1e7 elif . == 16 then 0 elif . >= 524288 then 7e9 else $rising end" >near.json
curve intra 67108864 "$rising" >far.json
"$PINTICK" report near.json far.json --output files.html
printf 'nodes,time (s)\n1,80\n2,41\n4,22\n8,21\n' >nodes.csv
"$PINTICK" report nodes.csv --output scaling.html
# A planted fault shows that the check sees one.
sed 's|</body>|<p class="key" style="width:900px;color:#888"><i style="border:0;padding:6px;background:#123456"></i>grey</p>|' \
  scaling.html >planted.html

look_at wide,narrow survey large_profile cores runs files scaling
expect_sound wide,narrow survey large_profile cores runs files scaling
look_at dark,narrow,print planted
expect_json planted.dark.json '.dark and .faults == []'
expect_json planted.narrow.json '.faults == ["the page is too wide", "grey is faint"]'
expect_json planted.print.json '.faults | contains(["rgb(18, 52, 86) is lost in print"])'

# Each of the 8,128 links is listed under both of its hosts.
(($(wc -c <survey.html) < 800000)) || fail "the page for 128 hosts is heavy"
expect_json survey.wide.json '.sections == ["Findings", "Links", "Side by side", "Curves", "Regions", "Placement", "Details"]'
expect_json survey.wide.json '.title == "Survey of 128 hosts" and all(.findings[]; .pictures != [])'
expect_figure survey '^Link bandwidth' '.blamed == ["node1127"] and
  (.lists | length == 128 and all(split("\n") | length == 129)) and (.lists[60] | test("node1127\t1... us\t[56]... GB/s"))'
expect_figure survey '^Link latency' '.blamed == []'
expect_figure survey '^dgemm' '[.rows[] | select(.marks == ["slow-host"]).name] == ["node1001"]'
expect_figure survey '^triad' 'all(.rows[]; .marks == [])'
expect_figure survey 'of node1000 and 126 hosts' '.caches == 4 and
  (.cpus | sort_by(.cpu) | map(.sign) | .[0:2] == ["×", "0"] and .[16:18] == ["·", "1"] and (.[32:] | unique) == ["×"])'
expect_figure survey 'of node1127$' '[.cpus[] | select(.sign == "!").cpu] == [17]'

expect_json large_profile.wide.json '.title == "Profile of solver -in large.in (large_profile.json)" and
  .sections == ["The whole run", "Findings", "Ranks", "Functions", "Messages", "Regions", "Details"]'
expect_figure large_profile '^Time by region' '(.rows[] | select(.name == "MPI_Bcast").filled < 0.002) and
  [.rows[] | select(.marks != []).note] == ["rank 37 on nid0012 works longest"]'
expect_figure large_profile '^Time of each rank' '[.rows[] | select(.marks != []).name] == ["37 on nid0012"]'
expect_figure large_profile '^Who sends' '.lists[63] | test("to rank 0\t977 KiB\t10 messages")'

expect_figure cores '^Latency between' '.key[0] == "over 4× faster: 20.0 ns" and (.key | contains(["as the median: 100 ns"]))'

expect_picture runs scaling-break 'against ranks$'
expect_picture runs pair-saturation 'against pairs$'
expect_figure runs 'against ranks' '.ringed | length == 1 and (.[0] | test("^768 ranks\n.*: 47.9.* us .allreduce, 768 ranks, 16 B"))'
expect_figure runs 'against pairs' '.ringed | length == 1 and (.[0] | test("^2 pairs"))'
expect_figure runs '^allreduce: time against bytes' '.ringed == []'
"$PINTICK" report runs.json >runs.txt
! grep -q '! finding' runs.txt || fail "a count of ranks is marked on a plot against bytes"

expect_json files.wide.json '.title == "near.json, far.json" and
  ([.figures[] | select(.title | test("linear") | not) | .labels] | length == 3 and (unique | length) == 1)'
expect_figure files 'all files' '.key == ["bandwidth, near.json, between hosts", "bandwidth, far.json, within a host"] and
  any(.ringed[]; test("^512 KiB\n.*near.*: 7 GB/s\n.*far.*: 12.64197 GB/s$"))'
expect_figure files 'bytes, far.json$' '.key == ["bandwidth, within a host"]'
# The dip has its dot, and the line breaks at the size that has no value.
expect_figure files 'linear' '.lines == [4, 18] and any(.ringed[]; test("^8 KiB\n.*: 10 MB/s$"))'

expect_json scaling.wide.json '.title == "nodes.csv" and .sections[0] == "Scaling"'
expect_figure scaling 'efficiency' '[.rows[] | .filled * 100 | round] == [100, 98, 91, 48] and
  .rows[2].marks == ["scaling"] and .rows[3].marks == ["stopped-scaling"]'
