#!/usr/bin/env bash
# The NEON kernels, cross-compiled and emulated.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need aarch64-linux-gnu-g++ qemu-aarch64

aarch64-linux-gnu-g++ -std=c++20 -O2 -Wall -Wextra -Wconversion -Werror -static \
  -I"$PINTICK_SOURCE/include" "$PINTICK_SOURCE/tests/kernels/every_isa.cpp" -o every_isa
expect_status 0 env SHAPES=400 qemu-aarch64 ./every_isa
expect_text out '^neon: right'
expect_text out '^chosen: neon'
