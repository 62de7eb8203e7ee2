#!/usr/bin/env bash
# Each library under tools/ includes only from itself and from the libraries that it depends on in
# tools/CMakeLists.txt, and those dependencies run in one direction.
source "$(dirname "$0")/../support/common.sh"

# From the lowest layer up.
layers=(support placement plot import profiles study tune html)

# Prints each violation under the tools directory $1.
list_violations() {
  local -A reachable=()
  local layer dependency file target
  for layer in "${layers[@]}"; do
    grep -qP "^ *pintick_add_tool_library\($layer\b" "$1/CMakeLists.txt" || echo "$layer is no library"
    reachable[$layer]=" $layer "
    for dependency in $(grep -oP "^ *pintick_add_tool_library\($layer \K[^)]*" "$1/CMakeLists.txt" | xargs); do
      [[ -v reachable[$dependency] ]] || echo "$layer depends on $dependency, which is not below it"
      reachable[$layer]+=${reachable[$dependency]:-}
    done
    while IFS=: read -r file target; do
      [[ $target == pintick || ${reachable[$layer]} == *" $target "* ]] || echo "$file includes $target"
    done < <(grep -roP '#include "\K[^/"]+' "$1/$layer")
  done
  while read -r layer; do
    [[ -v reachable[$layer] ]] || echo "$layer has no layer"
  done < <(grep -oP '^ *pintick_add_tool_library\(\K\w+' "$1/CMakeLists.txt")
}

mkdir -p "${layers[@]/#/planted/}"
printf 'pintick_add_tool_library(%s)\n' support 'plot html' 'import support' 'study import' unlisted >planted/CMakeLists.txt
printf '#include "%s"\n' study/merge.hpp ../cli/command.hpp >planted/import/bad.cpp
printf '#include "%s"\n' support/format.hpp import/import.hpp pintick/base/text.hpp >planted/study/good.cpp
list_violations planted >found
for violation in 'bad.cpp includes study' 'bad.cpp includes \.\.' 'plot depends on html' 'tune is no library' \
  'unlisted has no layer'; do
  grep -q "$violation" found || fail "missed the planted violation: $violation"
done
! grep good.cpp found || fail 'reported a permitted include'

found=$(list_violations "$PINTICK_SOURCE/tools")
[[ -z $found ]] || fail "$found"
