#!/usr/bin/env bash
# Builds and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/configure.sh -DBUILD_TESTING=ON
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
