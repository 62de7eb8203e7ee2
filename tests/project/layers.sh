#!/usr/bin/env bash
# Each directory of the library includes only what lies below it, uses only its own packages, and keeps
# its private names in its own namespace. The examples use only the public interface.
source "$(dirname "$0")/../support/common.sh"

declare -A uses=(
  [base]='' [records]=base [catalogue]=records [clock]=records [stats]=records
  [topology]=catalogue
  [placement]=topology [os]='topology clock' [rules]='stats placement' [report]='rules os'
  [measure]='rules os' [kernels/node]='clock topology' [region]=report
  [audit]='rules os' [group]=audit
  [hwloc]=os [omp]='hwloc measure audit' [kernels/omp]='omp kernels/node' [mpi]='hwloc omp group region'
  [kernels/comm]='mpi kernels/node' [doctor]='kernels/comm kernels/omp' [control]=mpi
)
# The directories that may include a package's own header. The others reach it through these.
declare -A package_of=([hwloc]=hwloc [omp]=omp [kernels/omp]=omp [mpi]=mpi)

reaches() {
  [[ $1 != "$2" ]] || return 0
  local next
  for next in ${uses[$1]}; do reaches "$next" "$2" && return 0; done
  return 1
}

# Prints each line under the directory $1 that breaks a rule.
list_violations() {
  local directory file target
  for directory in "$1"/*/ "$1"/kernels/*/; do
    directory=${directory#"$1"/}
    directory=${directory%/}
    [[ $directory != kernels && -d $1/$directory ]] || continue
    [[ -v uses[$directory] ]] || { echo "$directory/ has no layer" && continue; }
    while IFS=: read -r file target; do
      reaches "$directory" "$target" || echo "$file includes $target/"
    done < <(grep -roP '#include ["<]pintick/\K(kernels/)?\w+(?=/)' "$1/$directory")
    while IFS=: read -r file target; do
      [[ ${package_of[$directory]:-} == "$target" ]] || echo "$file uses $target"
    done < <(grep -roP '#include <\K(mpi|omp|hwloc|filesystem)\b|__has_include' "$1/$directory")
    grep -rP "^namespace (pintick::)?(?!${directory#*/}_detail )\w*detail " "$1/$directory" || true
  done
}

mkdir -p planted/{stats,stray}
printf '#include "pintick/report/text.hpp"\n#include <mpi.h>\nnamespace os_detail {\n' >planted/stats/bad.hpp
list_violations planted >found
for violation in 'includes report/' 'uses mpi' 'os_detail' 'stray/ has no layer'; do expect_text found "$violation"; done

found=$(list_violations "$PINTICK_SOURCE/include/pintick")
[[ -z $found ]] || fail "$found"
found=$(grep -rnE '_detail::' "$PINTICK_SOURCE/examples" || true)
[[ -z $found ]] || fail "private names in use: $found"
