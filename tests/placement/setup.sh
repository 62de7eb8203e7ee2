# shellcheck shell=bash
# Shared by the placement scripts, after common.sh.
unset OMP_NUM_THREADS OMP_PROC_BIND OMP_PLACES KMP_AFFINITY GOMP_CPU_AFFINITY CUDA_VISIBLE_DEVICES

# These tests name CPUs 0 and 1, and give hwloc a machine of just those, so that they expect the
# same on any host.
need_two_cpus() {
  need taskset
  [[ $(taskset -c 0,1 nproc 2>/dev/null) == 2 ]] || skip "needs CPUs 0 and 1"
  taskset -cp 0,1 $$ >/dev/null
  (($(nproc --all) == 2)) || pretend 'pack:1 core:2 pu:1'
}

# pretend DESCRIPTION: hwloc takes the real CPUs for that machine.
pretend() { export HWLOC_THISSYSTEM=1 HWLOC_SYNTHETIC=$1; }

# Makes the folder libomp. On LD_LIBRARY_PATH it puts LLVM's runtime in place of GNU's.
offer_libomp() {
  local library
  library=$(/sbin/ldconfig -p | awk '$1 == "libomp.so.5" && !found++ { print $NF }')
  [[ -n $library ]] || skip "needs libomp"
  mkdir libomp libgomp
  ln -s "$library" libomp/libgomp.so.1
}

# expect_equal GOT WANTED
expect_equal() { [[ $1 == "$2" ]] || fail "line ${BASH_LINENO[0]}: got '$1', wanted '$2'"; }

# advised FILE ID [N]: the Nth command, between backticks, in that finding's advice.
advised() {
  jq -er --arg id "$2" --argjson n "${3:-1}" \
    'first(.findings[] | select(.id == $id)).advice | split("`")[2 * $n - 1]' "$1" ||
    fail "no command in the advice for $2: $(jq .findings "$1")"
}

# audit_running LINES COMMAND...: starts the command, and audits it into check.json once it has
# printed so many lines, which are left in the file started.
audit_running() {
  : >started
  "${@:2}" >started 2>started.err &
  local program=$!
  until (($(wc -l <started) >= $1)); do
    kill -0 "$program" || fail "'${*:2}' ended: $(cat started started.err)"
    sleep 0.05
  done
  "$PINTICK" check --format json --pid "$program" >check.json || true
  kill "$program"
  wait "$program" || true
}

# cpus_in LIST...: one CPU a line.
cpus_in() { tr ', ' '\n' <<<"$*" | awk -F- 'NF { for (cpu = $1; cpu <= $NF; ++cpu) print cpu }' | sort -u; }

# expect_apart RANKS CPUS FILE: in the output of `where`, so many ranks keep inside CPUS and apart.
expect_apart() {
  local masks
  expect_equal "$(wc -l <"$3")" "$1"
  while read -r _ masks; do cpus_in "$masks"; done <"$3" | sort >taken
  [[ -z $(uniq -d taken) ]] || fail "line ${BASH_LINENO[0]}: ranks share CPUs: $(cat "$3")"
  [[ -z $(cpus_in "$2" | comm -13 - taken) ]] || fail "line ${BASH_LINENO[0]}: ranks left $2: $(cat "$3")"
}
