#!/usr/bin/env bash
# The runtime under ThreadSanitizer and AddressSanitizer. Arguments: the compiler, the sanitizers.
source "$(dirname "$0")/regions.sh"
flags=(-std=c++20 -pthread "-fsanitize=$2" -fno-sanitize-recover=all -I "$PINTICK_SOURCE/include")
# Sanitizers cannot cope with the wide address randomisation of recent kernels.
run=(setarch -R)
"${run[@]}" true || run=(env)
echo 'int main() {}' >empty.cpp
{ "$1" "${flags[@]}" empty.cpp -o empty && "${run[@]}" ./empty; } || skip "needs -fsanitize=$2"

# ThreadSanitizer cannot see how libgomp synchronises.
programs=(names short-threads skip-region-ends report-while-running)
[[ $2 == thread ]] || programs+=(invalid-names teams) flags+=(-fopenmp)
"$1" "${flags[@]}" -c "$PINTICK_SOURCE/cmake/region_runtime.cpp" &
"$1" "${flags[@]}" -c "$PINTICK_SOURCE/tests/regions/one_process.cpp"
wait $!
"$1" "${flags[@]}" region_runtime.o one_process.o -ldl -o program
for program in "${programs[@]}"; do
  arguments=("$program")
  # The default count exceeds the limit on paths, and a report of that size is slow under ASan.
  [[ $program != invalid-names || -n ${PINTICK_TEST_EXHAUSTIVE:-} ]] || arguments+=(500)
  PINTICK_TRACE=trace.json PINTICK_TRACE_EVENTS=100 expect_status 0 "${run[@]}" ./program "${arguments[@]}"
  expect_json report.json '.regions | length > 0'
done
