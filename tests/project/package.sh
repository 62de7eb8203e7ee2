#!/usr/bin/env bash
# An outside project uses pintick from an install and from git, and a bare machine can install it.
source "$(dirname "$0")/../support/common.sh"
need git pkg-config

# consume DIRECTORY CMAKE_OPTION
consume() {
  expect_status 0 cmake -S "$PINTICK_SOURCE/tests/project/consumer" -B "$1" "$2"
  expect_status 0 cmake --build "$1" --parallel "$(nproc)"
  expect_status 0 "$1/first_result"
  expect_text out '^sum: '
  expect_status 0 "$1/with_regions"
  expect_text err 'consumer'
}

expect_status 0 cmake --install "$PINTICK_BUILD" --prefix "$PWD/prefix"
expect_status 0 prefix/bin/pintick --version
expect_text out "^pintick $(PKG_CONFIG_PATH=prefix/share/pkgconfig pkg-config --modversion pintick)$"
include=$(PKG_CONFIG_PATH=prefix/share/pkgconfig pkg-config --variable=includedir pintick)
[[ -f $include/pintick/pintick.hpp ]] || fail "pkg-config points at $include"
consume installed "-DCMAKE_PREFIX_PATH=$PWD/prefix"
expect_status 0 launch 1 installed/pinned_dgemm
expect_text out 'FLOP/s'

# An older compiler cannot link the prebuilt archives, so its build gets targets that compile them.
need g++-12
expect_status 0 cmake -S "$PINTICK_SOURCE/tests/project/consumer" -B older "-DCMAKE_PREFIX_PATH=$PWD/prefix" -DCMAKE_CXX_COMPILER=g++-12
expect_text installed/CMakeCache.txt '^PINTICK_USE_PREBUILT:BOOL=ON'
expect_text older/CMakeCache.txt '^PINTICK_USE_PREBUILT:BOOL=OFF'
[[ -d older/CMakeFiles/pintick_library.dir && ! -d installed/CMakeFiles/pintick_library.dir ]] ||
  fail "expected a target that compiles the library only for g++-12"

# A repository of the working tree, so that uncommitted changes are tested too.
mkdir repository
cp -r "$PINTICK_SOURCE"/{CMakeLists.txt,cmake,include,tools} repository
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@localhost commit -qm test
# The last -O wins over the region runtime's own -O2, which would double the compile time.
printf '#!/bin/sh\nexec "$@" -O0\n' >compile_unoptimised
chmod +x compile_unoptimised
CMAKE_CXX_COMPILER_LAUNCHER=$PWD/compile_unoptimised consume fetched "-DPINTICK_GIT_URL=file://$PWD/repository"
expect_status 0 fetched/with_packages

expect_status 0 cmake -S "$PINTICK_SOURCE" -B bare -DPINTICK_INSTALL_LIBRARY=OFF -DCMAKE_DISABLE_FIND_PACKAGE_{MPI,hwloc,CLI11,nlohmann_json,doctest}=ON
for part in pintick::mpi pintick::hwloc 'the command line'; do expect_text out "leaving out $part"; done
expect_status 0 cmake --build bare
expect_status 0 cmake --install bare --prefix "$PWD/bare-prefix"
[[ -f bare-prefix/include/pintick/pintick.hpp ]] || fail "the bare install has no headers"

mkdir -p old-hwloc/include
echo '#define HWLOC_API_VERSION 0x00010b06' >old-hwloc/include/hwloc.h
expect_status 0 cmake -S "$PINTICK_SOURCE" -B bare -DCMAKE_DISABLE_FIND_PACKAGE_hwloc=OFF \
  "-DPINTICK_HWLOC_INCLUDE_DIR=$PWD/old-hwloc/include"
expect_text out 'leaving out pintick::hwloc: .* is older than 2.1'
