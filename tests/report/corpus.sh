#!/usr/bin/env bash
# Every row of the EXPECTED.tsv in the corpus's directory $1, on the table as posted and as other programs mangle it.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need_corpus
need jq

mangle() {
  case $1 in
    quoted) sed 's/^/> > /; s/$/\r/' ;;
    tagged) sed 's/^/Mon Feb 19 15:13:08 2018[1,0]<stdout>:/' ;;
    labelled) sed 's/^> //; s/^/ 0: /' ;;
    stamped) sed 's/^/2024-05-01T10:00:00.123Z [node1] /' ;;
    logged) sed 'a[node1:4242] mca: base: close: component 2 closed' ;;
  esac
}

directory=$PINTICK_CORPUS/$1
rows=0
while IFS=$'\t' read -r file path must_find quiet x value may_refuse _; do
  table=$directory/$file
  options=(--format json)
  [[ $path == - ]] || options+=(--path "$path")
  rows=$((rows + 1))
  status=0
  "$PINTICK" report "$table" "${options[@]}" >"$file.json" 2>err || status=$?
  if ((status == 2)) && [[ $may_refuse == yes && -s err ]]; then continue; fi
  ((status == 0)) || fail "$file: $(cat err)"

  [[ $must_find == - ]] ||
    expect_json "$file.json" "any(.findings[]; .id == \"$must_find\" or \"\(.id)@\(.at)\" == \"$must_find\")"
  [[ $quiet == no ]] || expect_alarms "$file.json"
  [[ $x == - ]] && x=.x
  [[ $value == - ]] ||
    expect_json "$file.json" "any(.series[].points[], {value: .regions[].seconds.mean};
      .x == $x and (.value / $value - 1 | fabs) < 0.01)"

  # A line of a log cannot stand within a quoted cell.
  [[ $file != *.csv ]] || continue
  for form in quoted tagged labelled stamped logged; do
    mangle "$form" <"$table" | "$PINTICK" report "${options[@]}" >"$file.$form"
  done
  [[ $(jq -c '[.series[].points[].value, .regions[].seconds.mean, .placement[].cpus]' "$file".* | uniq | wc -l) == 1 ]] ||
    fail "$file reads differently when mangled: $(jq -c '[input_filename, (.series[].points | length)]' "$file".*)"
done < <(tail -n +2 "$directory/EXPECTED.tsv")
((rows > 0)) || fail "EXPECTED.tsv has no rows"
echo "$rows rows hold"
