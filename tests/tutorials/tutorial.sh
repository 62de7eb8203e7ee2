# shellcheck shell=bash
# Follows the page of docs/tutorials/ that has the test's name as its reader would, with an installed
# pintick in an empty directory.
source "$(dirname "${BASH_SOURCE[0]}")/../support/common.sh"
need pkg-config jq
(($(count_cores) >= 2)) || skip "needs two cores"
unset OMP_NUM_THREADS SLURM_JOB_ID

page=$PINTICK_SOURCE/docs/tutorials/$(basename "$0" .sh).md
steps_done=0
expect_status 0 cmake --install "$PINTICK_BUILD" --prefix "$scratch/prefix"
export PATH=$scratch/prefix/bin:$PATH PKG_CONFIG_PATH=$scratch/prefix/share/pkgconfig
# A step that fails ends the script while its output still goes to the file.
exec 3>&2
at_exit "[[ ! -s '$scratch/commands' ]] || cat '$scratch/printed' >&3"
mkdir work
cd work || exit

# block LANGUAGE N: prints the page's Nth block in that language.
block() {
  awk -v fence="\`\`\`$1" -v wanted="$2" '
    /^```$/ { inside = 0 } inside { print } $0 == fence { inside = ++seen == wanted }' "$page"
}

# save_block LANGUAGE FILE: the page must tell the reader to save its first such block under that name.
save_block() {
  expect_text "$page" "\`$2\`"
  block "$1" 1 >"$2"
}

# Runs the page's next block of commands. Any that fails ends the test.
next_step() {
  steps_done=$((steps_done + 1))
  block sh "$steps_done" | tee "$scratch/commands"
  [[ -s $scratch/commands ]] || fail "the page has no step $steps_done"
  awk -v wanted="$steps_done" '/^```$/ { inside = 0 } inside { print }
    /^```sh$/ { ++seen } /^```text$/ { inside = seen == wanted }' "$page" >"$scratch/shown"
  # shellcheck source=/dev/null
  source "$scratch/commands" </dev/null &>"$scratch/printed"
  cat "$scratch/printed"
  : >"$scratch/commands"
}

# expect_shown REGEX...: each is in what the last step printed, and in the output that the page shows.
# Lines are joined, since a finding wraps wherever its figures make it.
expect_shown() {
  local file pattern
  for file in printed shown; do
    tr -s ' \n' ' ' <"$scratch/$file" >"$scratch/$file.joined"
    for pattern in "$@"; do expect_text "$scratch/$file.joined" "$pattern"; done
  done
}

expect_not_printed() { ! grep -E -- "$1" "$scratch/printed" || fail "step $steps_done printed that"; }

expect_no_step_left() { [[ -z $(block sh $((steps_done + 1))) ]] || fail "step $((steps_done + 1)) was not run"; }
