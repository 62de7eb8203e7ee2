#!/usr/bin/env bash
# Writes the tables in docs/findings/ from the catalogue/ directories, between each page's two marks.
# Usage: findings_tables.sh [--check] [ROOT]. With --check it only shows what is out of date.
set -euo pipefail

check=false
[[ ${1:-} != --check ]] || { check=true && shift; }
tools=$(dirname "$0")
root=${1:-$tools/..}
begin='<!-- From the catalogue, by tools/findings_tables.sh. -->'
end='<!-- End of the generated tables. -->'

shopt -s nullglob
status=0
for header in "$root"/{include/pintick,tools/*}/catalogue/*.hpp; do
  [[ $header != */kind.hpp ]] || continue
  page=$root/docs/findings/$(basename "$header" .hpp).md
  if ! grep -qsxF "$begin" "$page" || ! grep -qxF "$end" "$page"; then
    echo "$page needs the lines '$begin' and '$end'" >&2
    exit 1
  fi
  tables=$(LC_ALL=C awk -f "$tools/findings_tables.awk" "$header")
  text=$(sed "\|^$begin|q" "$page" && printf '\n%s\n\n' "$tables" && sed -n "\|^$end|,\$p" "$page")
  if $check; then
    diff -u "$page" - <<<"$text" >&2 || status=1
  else
    echo "$text" >"$page"
  fi
done
((status == 0)) || echo "docs/findings/ is out of date: run tools/findings_tables.sh" >&2
exit $status
