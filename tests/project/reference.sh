#!/usr/bin/env bash
# The manual page and the completion offer every command and option that --help does.
source "$(dirname "$0")/../support/common.sh"
need man
made=$PINTICK_BUILD/tools/cli

LC_ALL=C.UTF-8 MANWIDTH=300 expect_status 0 man --warnings --local-file "$made/pintick.1"
[[ ! -s err ]] || fail "man warns: $(cat err)"
mv out page
# Hyphens, quotes and backslashes must survive being pasted into a shell.
grep -qF -- "--same 'energy (\\S+)' -- ./app" page || fail "tune's example is garbled"

# shellcheck source=/dev/null
source "$made/pintick.bash"
# offers WORD...: what Tab offers at the end of the last word, on one line.
offers() {
  COMP_WORDS=(pintick "$@") COMP_CWORD=$#
  _pintick
  echo " ${COMPREPLY[*]} "
}
expect_offers() { [[ $(offers "${@:2}") == " $1 " ]] || fail "after '${*:2}' it offers '$(offers "${@:2}")'"; }

listed_under() { "$PINTICK" "$@" --help | awk '/^Subcommands:/ { on = 1 } /^$/ { on = 0 } on && /^  [a-z]/ { print $1 }'; }
options_checked=0
while read -ra words; do
  [[ $(offers "${words[@]:0:${#words[@]}-1}" '') == *" ${words[-1]} "* ]] || fail "${words[*]} is not completed"
  section=$(awk -v title="   pintick ${words[*]}" '/^ ? ? ?[^ ]/ { on = $0 == title } on' page)
  offered=$(offers "${words[@]}" -)
  for option in $("$PINTICK" "${words[@]}" --help | grep -oP '^  (-\w,)?\K--[\w-]+' | grep -vx -- --help); do
    [[ $offered == *" $option "* ]] || fail "${words[*]} $option is not completed"
    [[ $section =~ $option([^a-z-]|$) ]] || fail "the manual page lacks ${words[*]} $option"
    options_checked=$((options_checked + 1))
  done
done < <(listed_under | grep -vx bench; listed_under bench | sed 's/^/bench /')
((options_checked > 100)) || fail "only $options_checked options were found"

expect_offers doctor doc
expect_offers '--profile' run --prof
expect_offers 'vasp qe' tune --app ''
expect_offers scatter bench dgemm --policy sc
expect_offers json check --format = j
expect_offers 'warning error' check --fail-on =
# Nothing is offered where bash should complete file names.
expect_offers '' report ''
expect_offers '' doctor --output ''
expect_offers '' run -- ./app --pro
[[ $(offers run -- printen) == *' printenv '* ]] || fail "no program is offered after --"
