# shellcheck shell=bash
# Source it after common.sh. Copies pintick and the script's arguments to where an ordinary user can
# run them, and moves into work/. The directory $outside holds `file` and `empty/`.
need jq
unset OMP_NUM_THREADS SLURM_JOB_ID
exec </dev/null
as_user=()
if ((EUID == 0)); then
  need setpriv
  as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi
chmod 755 .
mkdir -m 777 bin user
cp "$PINTICK" "$@" bin
root=$(realpath user)
outside=$root/outside
export PATH=$PWD/bin:$PATH HOME=$root TMPDIR=$root/tmp
"${as_user[@]}" mkdir -p "$root"/{work,tmp,outside/empty}
"${as_user[@]}" tee "$outside/file" <<<precious >/dev/null
cd "$root/work" || exit
# shellcheck disable=SC2034 # The tests use it.
tune=("${as_user[@]}" pintick tune --threads 1 --format json)

# The change time covers the content, the metadata and the link count.
describe_outside() { find "$outside" -printf '%p %s %C@\n' | sort; }
outside_before=$(describe_outside)
expect_outside_unchanged() { diff <(echo "$outside_before") <(describe_outside) || fail "a trial changed $outside"; }

expect_no_temporary_files() { [[ -z $(ls -A "$TMPDIR") ]] || fail "left in TMPDIR: $(ls -A "$TMPDIR")"; }
