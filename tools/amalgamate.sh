#!/usr/bin/env bash
# amalgamate.sh [DIRECTORY]: writes the single header, by default to single_include/pintick.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/single_include/pintick}
mkdir -p "$out"

awk -v root="$root/include/" -f "$root/tools/amalgamate.awk" >"$out/pintick.hpp.part"
mv "$out/pintick.hpp.part" "$out/pintick.hpp"
cp "$root/include/pintick/region.h" "$out/region.h"
