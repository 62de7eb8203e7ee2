#!/usr/bin/env bash
# What all commands share: help, the version, and how bad usage is refused.
source "$(dirname "$0")/../support/common.sh"

listed_under() { "$PINTICK" "$@" --help | awk '/^Subcommands:/ { on = 1 } /^$/ { on = 0 } on && /^  [a-z]/ { print $1 }'; }

commands=$(listed_under | grep -vx bench; listed_under bench | sed 's/^/bench /')
[[ $commands == *doctor*'bench dgemm'* ]] || fail "help lists only: $commands"
while read -ra words; do
  expect_status 0 "$PINTICK" "${words[@]}" --help
  grep -A 9 '^Example' out >example || fail "no example for ${words[*]}"
  expect_text example "pintick ${words[*]}"
done <<<"$commands"

expect_refusal 'choose one of: .*plan' "$PINTICK"
expect_refusal 'choose one of: .*dgemm' "$PINTICK" bench gemm
expect_refusal 'xml' "$PINTICK" plan --format xml
expect_refusal 'cannot write' "$PINTICK" bench dgemm --output missing/result.json

# Only rank 0 prints, and a mistake on one rank stops both.
expect_refusal 'no-such-option' launch 2 "$PINTICK" bench dgemm --no-such-option
[[ $(grep -c '^pintick:' err) == 1 ]] || fail "not one message: $(cat err)"
expect_refusal 'rank 1 .*no-such-option' \
  launch 1 "$PINTICK" bench dgemm : -n 1 "$PINTICK" bench dgemm --no-such-option
