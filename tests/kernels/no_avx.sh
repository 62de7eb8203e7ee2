#!/usr/bin/env bash
# On a processor without AVX the same program must choose the portable kernels.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need qemu-x86_64

expect_status 0 env SHAPES=200 qemu-x86_64 -cpu Nehalem "$1"
expect_text out '^portable: right'
expect_text out '^chosen: portable'
