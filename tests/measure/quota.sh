#!/usr/bin/env bash
# A real CPU quota raises `throttled`; the same group with a loose one stays quiet.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/quota.sh"

with_quota 50 "$1" --no-skip --test-case='under a tight quota'
with_quota 400 "$1" --no-skip --test-case='under a loose quota'
