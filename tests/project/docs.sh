#!/usr/bin/env bash
# The manual's C++ compiles with only the declarations, and its links lead somewhere.
source "$(dirname "$0")/../support/common.sh"

mapfile -t pages < <(find "$PINTICK_SOURCE"/{README.md,docs,examples} -name '*.md')

for page in "${pages[@]}"; do
  while read -r target; do
    [[ -e $(dirname "$page")/$target ]] || fail "$page links to the missing $target"
  done < <(grep -oP '\]\((?!https?:|#)\K[^)# ]+(?=[)#])' "$page")
done

awk '/^```$/ { close(file); file = "" }
     file { print > file }
     /^```cpp$/ { file = "snippet" ++count ".cpp"; print "#line " FNR + 1 " \"" FILENAME "\"" > file }' "${pages[@]}"
printf '%s\n' snippet*.cpp | xargs -P "$(nproc)" -n 1 "$1" -std=c++20 -fopenmp -fsyntax-only \
  -DOMPI_SKIP_MPICXX -DPINTICK_COMPILED -Wall -Wextra -Werror -I "$PINTICK_SOURCE/include"
