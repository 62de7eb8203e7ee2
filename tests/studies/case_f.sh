#!/usr/bin/env bash
# Case F: real VASP runs over two MPI transports, of which one gets slower from 16 to 64 nodes.
source "$(dirname "$0")/../support/common.sh"
need_corpus
need jq xz
tar xf "$PINTICK_CORPUS/vasp/outcars.tar.xz"

for file in *.OUTCAR */*.OUTCAR; do
  "$PINTICK" report "$file" --output one.json
  elapsed=$(awk '/Elapsed time/ { print $NF }' "$file")
  notes='[]'
  # In some, VASP starts a second time after the summary, and gives no timer.
  (($(grep -c '^ vasp\.' "$file") == 1)) || notes='["incomplete-run note"]'
  expect_json one.json "([.regions[] | select(.path | length == 1).seconds.mean] | add - $elapsed | fabs) < 1e-6 and
    .launch.ranks > 1 and [.findings[] | .id + \" \" + .severity] == $notes"
done
head -n 6000 unfinished.OUTCAR | "$PINTICK" report --output cut.json
expect_json cut.json ".regions[0].calls == $(head -n 6000 unfinished.OUTCAR | grep -c LOOP:) and .findings[0].id == \"incomplete-run\""

blames() { echo "any(.findings[]; .id == \"stopped-scaling\" and (.message | test(\"$1\")))"; }
for transport in ofi ucx; do
  "$PINTICK" report "$transport"/*.OUTCAR --output "$transport.json"
  expect_json "$transport.json" 'any(.findings[]; .id == "scaling" and (.message | test("worth paying for is 16 nodes")))'
  "$PINTICK" compare "$transport"/{16,64}.OUTCAR --output "$transport.pair.json"
done
for result in {ofi,ucx}{,.pair}.json; do expect_json "$result" "$(blames 'outside the steps went')"; done
for result in ofi{,.pair}.json; do expect_json "$result" "$(blames 'EDDIAG went from 8[67].* s to 190 s')"; done
for result in ucx{,.pair}.json; do expect_json "$result" "$(blames EDDIAG) | not"; done

# Given together, each directory is a study of its own.
"$PINTICK" report ./*/*.OUTCAR ./*.OUTCAR --output all.json
expect_json all.json "$(blames 'ofi/.*EDDIAG') and ($(blames 'ucx/.*EDDIAG') | not) and (.launches | length) == 11"

# An OUTCAR may be far larger than other files.
{ cat threads.OUTCAR && head -c 70000000 /dev/zero; } >long
expect_status 0 "$PINTICK" report long
expect_text out '^LOOP +7 '
