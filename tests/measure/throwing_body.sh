#!/usr/bin/env bash
# A body that throws on one rank ends the job and names the rank, while its peer is in a barrier.
source "$(dirname "$0")/../support/common.sh"

expect_status 1 launch 2 "$1" --no-skip --test-case='a body throws*'
expect_text err 'threw on rank 1 .*planted'
