#!/usr/bin/env bash
# prints.sh REGEX RANKS PROGRAM: an example runs and prints this. With one argument: what it lacks.
source "$(dirname "$0")/../support/common.sh"
(($# > 1)) || skip "needs $1"

expect_status 0 launch "$2" "$3"
expect_text out "$1"
