#!/usr/bin/env bash
# How the command chooses its MPI, and how it refuses one that it has no module for.
source "$(dirname "$0")/../support/common.sh"
need jq mpiexec.openmpi mpiexec.mpich mpicc.mpich
[[ -d $PINTICK_BUILD/lib/pintick/openmpi && -d $PINTICK_BUILD/lib/pintick/mpich ]] ||
  skip "needs a build for both Open MPI and MPICH"

mkdir -p prefix/bin prefix/lib/pintick/{openmpi,mpich}
cp "$PINTICK" prefix/bin
for abi in openmpi mpich; do
  cp "$PINTICK_BUILD/lib/pintick/$abi"/{libpintick_commands.so,commands.manifest} "prefix/lib/pintick/$abi"
done
pintick=$PWD/prefix/bin/pintick
modules=$PWD/prefix/lib/pintick
barrier=("$pintick" bench barrier -i 1)
export OMP_NUM_THREADS=1

# expect_loaded ABI LIBRARY_REGEX VARIABLE=VALUE...: a process without a launcher loads these.
expect_loaded() {
  env LD_DEBUG=files "${@:3}" "${barrier[@]}" >out 2>err || true
  expect_text err "calling init: $modules/$1/libpintick_commands.so"
  expect_text err "calling init: $2"
}

# expect_one_message REGEX COMMAND...
expect_one_message() {
  expect_refusal "$@"
  [[ $(grep -c '^pintick:' err) == 1 ]] || fail "not one message: $(cat err)"
}

# Intel MPI and upstream MPICH have another soname than Debian's MPICH.
mkdir -p site/{bin,lib}
mpich_directory=$(sed -n 2p "$modules/mpich/commands.manifest")
ln -s "$(compgen -G "$mpich_directory/libmpi*.so.12" | grep -E '/libmpi(ch)?\.so' | head -n 1)" site/lib/libmpi.so.12
touch site/bin/mpiexec
expect_loaded mpich "$PWD/site/lib/libmpi.so.12" LD_LIBRARY_PATH="$PWD/site/lib"
expect_loaded mpich "$PWD/site/lib/libmpi.so.12" PATH="$PWD/site/bin:$PATH"
mkdir cray
ln -s "$PWD/site/lib/libmpi.so.12" cray/libmpi_gnu_123.so.12
expect_loaded mpich "$PWD/cray/libmpi_gnu_123.so.12" LD_LIBRARY_PATH="$PWD/cray"
expect_loaded openmpi '.*/libmpi.so.40' LD_LIBRARY_PATH="$PWD/site/lib" PINTICK_MPI=openmpi
expect_loaded mpich '.*/libmpi(ch)?.so.12' PINTICK_MPI=mpich
expect_refusal "PINTICK_MPI must be openmpi or mpich, got 'lam'" env PINTICK_MPI=lam "${barrier[@]}"

# The launcher outranks the library path.
LD_LIBRARY_PATH=$PWD/site/lib expect_status 0 mpiexec.openmpi --oversubscribe -n 2 "$pintick" check --format json
expect_json out '[.processes[].world] == [2, 2]'

mkdir standard_abi broken incomplete
touch standard_abi/libmpi_abi.so.0
echo 'not a library' >broken/libmpi.so.40
echo 'int MPI_Init(void) { return 1; }' | cc -shared -fPIC -x c - -o incomplete/libmpi.so.12
LD_LIBRARY_PATH=$PWD/standard_abi expect_one_message 'libmpi_abi.so.0 has an MPI ABI that pintick does not support' \
  mpiexec.mpich -n 2 "$pintick" check
LD_LIBRARY_PATH=$PWD/broken expect_refusal 'cannot load an MPI library with the ABI openmpi' "${barrier[@]}"
LD_LIBRARY_PATH=$PWD/incomplete expect_refusal 'cannot load the MPI module: .*undefined symbol: MPI_' "${barrier[@]}"

sed -i '1s/.*/0.0.1/' "$modules/mpich/commands.manifest"
expect_one_message 'belongs to pintick 0.0.1.*component mpi_mpich' mpiexec.mpich -n 2 "$pintick" check
rm -r "$modules/mpich"
expect_one_message 'ABI mpich is missing.*component mpi_mpich' mpiexec.mpich -n 2 "$pintick" check

# One process, and processes with --no-mpi, need neither a module nor a usable MPI.
rm -r "$modules/openmpi"
export LD_LIBRARY_PATH=$PWD/broken:$PWD/standard_abi
expect_status 0 "$pintick" --version
expect_status 0 "$pintick" check --format json
expect_json out '.processes | length == 1'
expect_status 0 "$pintick" bench dgemm --size 64 -i 3 --format json
expect_json out '.series[0].points[0].value > 0'
expect_status 0 mpiexec.mpich -n 2 "$pintick" check --no-mpi --output local.json
expect_json local.rank1.json '.processes | length == 1'
