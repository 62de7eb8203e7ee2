#!/usr/bin/env bash
# On Debian: installs the packages and configures build/. Arguments go to cmake.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/install-packages.sh tools/packages.txt
# Make would compile the two largest files one after the other. An existing build keeps its generator.
CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B build --log-level=WARNING "$@"
