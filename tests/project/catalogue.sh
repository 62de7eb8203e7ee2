#!/usr/bin/env bash
# Every finding comes from the catalogue, all of the catalogue is in use, and docs/findings/ says
# what it says. Usage: catalogue.sh COMPILER
source "$(dirname "$0")/../support/common.sh"

tables=$PINTICK_SOURCE/tools/findings_tables.sh

# Prints each breach in the tree $1.
breaches() {
  local catalogue sources ids word
  mapfile -t catalogue < <(find "$1"/{include,tools} -path '*/catalogue/*')
  mapfile -t sources < <(find "$1"/{include,tools} -name '*.?pp' -not -path '*/catalogue/*')
  grep -ohP ' id = "\K[^"]+' "${catalogue[@]}" | sort >ids
  uniq -d ids | sed 's/$/ is listed twice/'

  # An id of one word, such as "memory", has other uses, and is caught below where it is an id.
  ids=$(grep -e - ids | paste -sd '|')
  grep -HnP "^(?!\s*//).*\"($ids)\"" "${sources[@]}" | sed 's/$/ spells an id out/' || true
  grep -HnP '\bid [!=]?= "|" [!=]= [\w>.-]+\bid\b' "${sources[@]}" | sed 's/$/ spells an id out/' || true
  grep -lzP '[{(]\s*"[a-z-]+",[^"{};]{0,80}Severity::|\bFinding( \w+)?( = )?\{\s*"' "${sources[@]}" |
    sed 's/$/ makes a finding outside the catalogue/' || true

  grep -ohP '::\K\w+' "${sources[@]}" | sort -u >used
  grep -ohP '^struct \K\w+(?= *:|$)|constexpr (double|std::size_t) \K\w+' "${catalogue[@]}" | sort -u |
    comm -23 - used | while read -r word; do echo "$word is unused"; done
}

found=$(breaches "$PINTICK_SOURCE")
[[ -z $found ]] || fail "$found"
"$tables" --check

# The same checks on a copy with planted faults.
mkdir -p planted/{include/pintick,tools,docs}
cp -r "$PINTICK_SOURCE/include/pintick/catalogue" planted/include/pintick
cp -r "$PINTICK_SOURCE/docs/findings" planted/docs
echo 'const char* known = "slow-host";' >planted/tools/literal.cpp
echo 'bool slow = finding.id == "slower";' >planted/tools/compared.cpp
printf 'return {{"novel",\n  Severity::note, "", ""}};\n' >planted/tools/novel.cpp
echo 'return catalogue::SlowLink::warning();' >planted/tools/healthy.cpp
breaches planted >found
for breach in 'literal.cpp.*spells' 'compared.cpp.*spells' 'novel.cpp makes' '^SlowHost is unused' \
  '^fall_share is unused'; do
  expect_text found "$breach"
done
! grep -e healthy.cpp -e SlowLink found || fail "a proper use was taken for a breach"

# expect_rejected REGEX EDIT: the check fails after that edit of the curves' catalogue.
expect_rejected() {
  sed "$2" "$PINTICK_SOURCE/include/pintick/catalogue/curves.hpp" >planted/include/pintick/catalogue/curves.hpp
  expect_status 1 "$tables" --check planted
  expect_text err "$1"
}
expect_rejected 'has no reason' '/^  \/\/ /d'
expect_rejected 'there is no threshold' 's/double fall_share/double drop_share/'
expect_rejected 'scaling-fit. \| error' 's/Kind<ScalingFit, Severity::note/Kind<ScalingFit, Severity::error/'
expect_rejected 'stays 77% or more' 's/fall_share = [0-9.]*/fall_share = 0.77/'
"$tables" planted
"$tables" --check planted

printf '#include "pintick/catalogue/curves.hpp"\nauto finding = pintick::catalogue::ScalingFit::error();\n' >unlisted.cpp
expect_status 1 "$1" -std=c++20 -fsyntax-only -I "$PINTICK_SOURCE/include" unlisted.cpp
expect_text err 'does not list this finding as an error'
