#!/usr/bin/env bash
# pintick tune on a program with planted faults.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/tune/planted_setup.sh"

# shellcheck disable=SC2016 # It must stay text.
odd='a b;$(touch made)'\''"'
job=(--param "mode=usual,wrong,crash,greedy,hang,quick,$odd" --template input.txt -- 'SETTING=is {mode}' ./planted.sh '{mode}')

expect_status 0 "${tune[@]}" --dry-run "${job[@]}"
expect_text out '^7 candidates on 1 node'
[[ ! -e pintick-tune && ! -e $WITNESS/launches ]] || fail "a dry run launched or wrote something"

expect_status 1 "${tune[@]}" --fail-on warning --output ../result.json "${job[@]}"
expect_text err 'trial 2 of 7 candidates: '
expect_nothing_left
expect_json ../result.json '.tuning | .best.params.mode == "quick" and .gain.value == 2 and
  ([.trials[] | select(.confirms) | .params.mode] | sort == [("quick", "usual") | (., ., .)]) and
  ([.trials[] | select(.status != "done") | {(.params.mode): .status}] | add ==
   {wrong: "different", crash: "crashed", greedy: "out-of-memory", hang: "capped"})'
expect_alarms ../result.json failed-trial
expect_text "$(jq -r '.tuning.trials[] | select(.status == "crashed").log' ../result.json)" 'last words'
grep -qxF "$odd|is $odd|mode = $odd" "$WITNESS/launches" || fail "a value changed on its way: $(cat "$WITNESS/launches")"
[[ -z $(find .. -name made) ]] || fail "a value ran as a command"
[[ $(cat input.txt data.txt) == $'mode = {mode}\noriginal' ]] || fail "the user's files changed"
[[ $(cat pintick-tune/*/best/input.txt) == 'mode = quick' ]] || fail "the winner's input is missing"

# A finished search launches only the candidates that failed again. Its saved result shows the same.
launches=$(wc -l <"$WITNESS/launches")
expect_status 0 "${tune[@]}" "${job[@]}"
[[ $(tail -n "+$((launches + 1))" "$WITNESS/launches" | cut -d'|' -f1 | sort | xargs) == 'crash greedy hang' ]] ||
  fail "a finished search launched: $(cat err)"
expect_text out '^1 x 1 mode=quick +#+ +2.00 s'
expect_text out "run --threads 1 --policy balanced -- env 'SETTING=is quick' ./planted.sh quick$"
"$PINTICK" report pintick-tune/*/result.json | diff - out
"$PINTICK" report ../result.json --format html >../page.html
expect_text ../page.html '<figcaption>Time by candidate'

expect_status 0 "${tune[@]}" --param mode=same,alike --format json -- ./planted.sh '{mode}'
expect_json out '.tuning.best.params.mode == "same" and ([.findings[].id] | contains(["no-gain", "tie"]))'
expect_alarms out

# The line to paste gives the program the same bytes.
argument=$'-a\tb\n%s\\\'\xff!'
for shell in sh bash; do
  [[ $shell == sh ]] || argument+=$'\n\n'
  expect_status 0 "$PINTICK" tune --threads 1 -- printf %s "$argument"
  cmp <(printf %s "$argument") <("$shell" -c "$(tail -n 1 out)") || fail "the pasted line differs: $(cat out)"
done

expect_refusal 'last words' "${tune[@]}" -- ./planted.sh crash
expect_refusal 'nothing uses --param size' "${tune[@]}" --param size=1,2 -- ./planted.sh usual
expect_refusal 'starts mpirun itself' "${tune[@]}" -- mpirun ./planted.sh
expect_refusal 'cannot run .*missing' "${tune[@]}" -- ./missing
expect_refusal 'cannot use the pattern' "$PINTICK" tune --same '(' -- ./planted.sh
expect_refusal 'more than 1000 candidates' "${tune[@]}" --param "a=$(seq -s, 50)" --param "b=$(seq -s, 50)" -- ./planted.sh '{a}{b}'

truncate --size 1G large.bin
expect_refusal 'which inputs does the program need' "${tune[@]}" -- ./planted.sh usual
expect_status 0 "${tune[@]}" --input input.txt -- ./planted.sh usual
expect_nothing_left
