#!/usr/bin/env bash
# On Debian: builds pintick, and leaves a tarball and a Debian package in build/packages/.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/configure.sh
cmake --build build --target installable --parallel "$(nproc)"
cpack --config build/CPackConfig.cmake
