#!/usr/bin/env bash
# CPack's tarball, after its directory has moved, and its Debian package each work outside the checkout.
source "$(dirname "$0")/../support/common.sh"
need cpack dpkg dpkg-shlibdeps apt-get readelf jq pkg-config modulecmd mpicc.mpich mpiexec.mpich
unset OMP_NUM_THREADS SLURM_JOB_ID

expect_status 0 cpack --config "$PINTICK_BUILD/CPackConfig.cmake" -B made

expect_status 0 mpicc.mpich -pthread "$PINTICK_SOURCE/tests/profile/messages.c" -o messages

# profile_mpich PREFIX: leaves mpich.html, if the MPI calls were timed.
profile_mpich() {
  rm -f mpich.html
  MPIEXEC=mpiexec.mpich expect_status 0 launch 2 "$1/bin/pintick" run --profile --output mpich.html -- "$scratch/messages" ring
}

# use_install PREFIX
use_install() {
  local PATH=$1/bin:$PATH
  mkdir "work-${1##*/}"
  cd "work-${1##*/}"
  ! readelf --dynamic "$1"/bin/pintick "$1"/lib/pintick/{,*/}*.so | grep -F -e "$PINTICK_BUILD" -e "$PINTICK_SOURCE" ||
    fail "the install depends on the checkout"
  examples=$(PKG_CONFIG_PATH=$1/share/pkgconfig pkg-config --variable=examples pintick)
  for file in "$examples/plane_wave/Makefile" "$1"/share/{man/man1/pintick.1,bash-completion/completions/pintick,doc/pintick/docs/tutorials/kernel.md}; do
    [[ -s $file ]] || fail "$file is missing"
  done

  expect_status 0 launch 2 pintick bench dgemm --policy balanced --oversubscribe --size 256 --seconds 0.1
  expect_text out 'DGEMM on 2 ranks'

  # The page needs each of the profiler's libraries.
  expect_status 0 launch 2 pintick run --profile --output profile.html -- pintick bench allreduce --size 8 -i 20 --oversubscribe
  expect_text profile.html 'MPI_Allreduce'
  profile_mpich "$1"
  expect_text mpich.html MPI_Sendrecv
  expect_status 0 pintick run --profile -- printenv LD_PRELOAD
  expect_text out "^$1/"

  expect_status 0 pintick tune --ranks 1 --threads 1 --param pause=0.15,0.01 --output ../tuning.json -- sleep '{pause}'
  expect_json ../tuning.json ".tuning | .leader.params.pause == \"0.01\" and (.command | contains(\"$1/bin/pintick\"))"
  cd ..
}

mkdir unpacked
tar -xzf made/pintick-*.tar.gz -C unpacked
mv unpacked/pintick-* moved
use_install "$PWD/moved"

# The modulefile, in the install and through a link from a site's own directory.
mkdir -p site/pintick
ln -s "$PWD"/moved/share/modulefiles/pintick/* site/pintick
for directory in moved/share/modulefiles site; do
  (
    eval "$(MODULEPATH=$PWD/$directory modulecmd bash load pintick)"
    prefix=$(realpath moved)
    [[ $(command -v pintick) == "$prefix/bin/pintick" ]] || fail "the module in $directory gives PATH=$PATH"
    [[ -s ${MANPATH%%:*}/man1/pintick.1 && ${CMAKE_PREFIX_PATH%%:*} == "$prefix" ]] ||
      fail "the module in $directory gives MANPATH=$MANPATH and CMAKE_PREFIX_PATH=$CMAKE_PREFIX_PATH"
    expect_status 0 pkg-config --variable=examples pintick
    expect_text out "^$prefix/"
  )
done

# "Add an MPI" in docs/install.md. The new build is only configured: the main one has the same component.
rm -r moved/lib/pintick/mpich moved/share/pkgconfig/pintick-mpich.pc
profile_mpich "$PWD/moved"
expect_text err 'install its component mpi_mpich'
expect_status 0 cmake -S "$PINTICK_SOURCE" -B for_mpich -DBUILD_TESTING=OFF -DPINTICK_MPI_COMPILERS=mpicc.mpich
expect_status 0 cmake --build for_mpich --target help
[[ $(grep -Eo '\bmpi_(mpich|openmpi)\b' out | sort -u) == mpi_mpich ]] || fail "expected only mpi_mpich in: $(cat out)"
list_other_files() { find moved -path moved/lib/pintick/mpich -prune -o -type f ! -name pintick-mpich.pc -printf '%p %C@\n' | sort; }
list_other_files >files_before
expect_status 0 cmake --install "$PINTICK_BUILD" --component mpi_mpich --prefix "$PWD/moved"
list_other_files | diff files_before - || fail "the component changed files that are not its own"
profile_mpich "$PWD/moved"
expect_text mpich.html MPI_Sendrecv

# Into a root of its own. That has none of the packages which it depends on, so apt checks those.
# Container images tell dpkg to drop manuals.
mkdir -p root/var/lib/dpkg/{info,updates}
touch root/var/lib/dpkg/status
PATH=$PATH:/usr/sbin:/sbin expect_status 0 dpkg --root="$PWD/root" --log=/dev/null --force-not-root \
  --path-include='/*' --unpack made/pintick_*.deb
use_install "$PWD/root/usr"
dpkg-deb --field made/pintick_*.deb Depends >depends
for needed in 'openmpi-bin \| mpich|mpich \| openmpi-bin' libhwloc 'libg?omp'; do expect_text depends "$needed"; done
# The parts under lib/pintick/ABI/ add no dependency.
! grep -E 'lib(openmpi|mpich)' depends || fail "the package depends on one MPI"
dpkg-deb --field made/pintick_*.deb Recommends >recommends
for needed in 'g\+\+' gfortran make pkg-config; do expect_text recommends "$needed"; done
expect_status 0 apt-get install --simulate --no-install-recommends "$PWD"/made/pintick_*.deb
