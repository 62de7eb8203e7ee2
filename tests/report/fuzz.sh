#!/usr/bin/env bash
# fuzz.sh [SECONDS]: libFuzzer on the table, CPU-list and policy parsers, under ASan and UBSan.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need clang++-22

flags=(-std=c++23 -g1 "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Werror)
# As a test it makes a fixed number of seeded runs. Given a time for each parser, it searches.
extent=(-seed=1 -runs=500)
if (($# > 0)); then
  extent=("-max_total_time=$1")
  flags+=(-O1)
fi
compgen -G "$(clang++-22 -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null || skip "needs clang's libFuzzer"
# The sanitizers need a build of their own. In one translation unit, the reader and the entry share
# the standard library's templates, which are much of its cost.
printf '#include "%s"\n' "$PINTICK_SOURCE"/tools/{support/{format,strings},import/{csv,describe,migration,tables/tables,text/*}}.cpp \
  "$PINTICK_SOURCE/tests/report/fuzz.cpp" >fuzz.cpp
clang++-22 "${flags[@]}" -I "$PINTICK_SOURCE/include" -I "$PINTICK_SOURCE/tools" -o fuzz fuzz.cpp

count=0
for parser in table cpu-list policy; do
  mkdir "$parser"
  while IFS= read -r line; do
    count=$((count + 1))
    [[ ${line::1} != "${parser::1}" ]] || printf '%b' "${line:1}" >"$parser/$count"
  done <"$PINTICK_SOURCE/tests/report/fuzz_inputs.txt"
  # Naming each function that it reaches would start the symboliser, which takes seconds.
  PARSER=$parser ./fuzz "${extent[@]}" -max_len=500 -timeout=20 -detect_leaks=0 -print_funcs=0 "$parser" 2>log ||
    fail "$(tail -n 40 log)"
  echo "$parser: $(tail -n 1 log)"
done
