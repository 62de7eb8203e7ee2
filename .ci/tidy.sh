#!/usr/bin/env bash
# clang-tidy on every C and C++ file. Nearly all of a file's cost is its headers, so the files of a
# directory are checked as one text.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$PWD/build/tidy
rm -rf "$out/units"
mkdir -p "$out/units"

# It must read the libstdc++ of the g++ on PATH, and would take the distribution's. The disabled
# warnings are about doctest's __COUNTER__ and <ciso646>.
tidy=(clang-tidy-22 --quiet --config-file=.clang-tidy --extra-arg=-Wno-{c2y-extensions,cpp} --extra-arg=-DPINTICK_COMPILED
  "--extra-arg=--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")")
read -ra mpi_headers < <(mpicxx.openmpi --showme:incdirs | sed 's/[^ ]*/-isystem &/g')
# No -Wshadow, since one file's names would shadow another's. A main in a namespace needs a return.
flags=(-std=c++23 -fopenmp -Wall -Wextra -Wpedantic -Wconversion -Wno-return-type -Werror -DOMPI_SKIP_MPICXX
  -DDOCTEST_CONFIG_SUPER_FAST_ASSERTS -DPCRE2_CODE_UNIT_WIDTH=8 -DPINTICK_FIXTURES=__FILE__ '-DPINTICK_RELEASE=\"0\"'
  -DPINTICK_WITH_{HWLOC,OPENMP,MPI,KERNELS} -DPINTICK_HAS_ZYDIS
  "-I$PWD"/{include,tests,tools{,/cli,/profiler}} "${mpi_headers[@]}" -isystem "${CUDA_HOME:-/usr/local/cuda}/include")
# Signs that a file needs flags of its own, or must be at the top level.
stands_alone='^#(if|define)|^namespace pintick|extern "C"|^template <>|^\w+ \w+::\w+\(|smpi_|^int MPI_|_LIBRARY\b'

# add_to_unit FILE UNIT: its includes go to the head of the unit, and the rest to the body.
add_to_unit() {
  local path
  while read -r path; do
    [[ ! -e ${1%/*}/${path//\"/} ]] || path=\"$PWD/${1%/*}/${path#\"}
    echo "#include $path"
  done < <(grep -oP '^#include \K\S+' "$1") >>"$out/units/$2.cpp"
  {
    # Separate programs use the same names.
    [[ $1 == tools/* ]] || echo "namespace ${1//[^a-z0-9]/_} {"
    sed '/^#include /d' "$1"
    [[ $1 == tools/* ]] || echo '}'
  } >>"$out/units/$2.body"
}

# include_in_unit FILE UNIT
include_in_unit() { echo "#include \"$PWD/$1\" // NOLINT(bugprone-suspicious-include)" >>"$out/units/$2.cpp"; }

# One unit checks the library's definitions, and the others need only its declarations.
implementation=examples/plane_wave/pintick_runtime.cpp
printf '#undef PINTICK_WITH_%s\n' HWLOC OPENMP MPI >"$out/units/library.cpp"
include_in_unit $implementation library
alone=()
while read -r file; do
  if [[ $file =~ ^tools/(cli|support|placement|plot|import|study|tune|html)/ ]]; then
    add_to_unit "$file" "${BASH_REMATCH[1]}"
  elif [[ $file =~ ^tools/(profiles|profiler/(agent|monitor|job))/ ]]; then
    # Some define macros for their includes, so each is included whole.
    include_in_unit "$file" "${BASH_REMATCH[1]##*/}"
  elif [[ $file == cmake/region_*.cpp ]]; then
    include_in_unit "$file" library
  elif [[ $file =~ ^(tests|examples|benchmarks)/.*cpp$ ]] && ! grep -qE "$stands_alone" "$file"; then
    add_to_unit "$file" "${BASH_REMATCH[1]/benchmarks/examples}"
  else
    alone+=("$file")
  fi
done < <(git ls-files '*.cpp' '*.c' ":!$implementation")
for body in "$out"/units/*.body; do cat "$body" >>"${body%.*}.cpp"; done

# A file gets the flags of its first target, or else those above. clang lacks two of g++'s flags, and
# cannot read its precompiled header.
jq --arg flags "${flags[*]}" --arg here "$PWD" --args '
  map(.command |= gsub(" (-fno-gnu-unique|--param=[^ ]*|-Winvalid-pch|-include [^ ]*cmake_pch[^ ]*)"; "")) +
  ($ARGS.positional | map({directory: $here, file: ., command: "c++ \($flags) -c \(.)"})) | unique_by(.file)' \
  "$out"/units/*.cpp "${alone[@]/#/$PWD/}" <build/compile_commands.json >"$out/compile_commands.json"
printf '%s\n' "$out"/units/*.cpp "${alone[@]}" | xargs -n 1 -P "$(nproc)" "${tidy[@]}" -p "$out"
