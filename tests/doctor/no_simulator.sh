#!/usr/bin/env bash
# The product does not know of the simulator, so the tests at scale run the code that users run.
source "$(dirname "$0")/../support/common.sh"

list_mentions() { grep -rniE 'simulated|simgrid|smpi' "$@" || true; }

mkdir planted
echo '#ifdef SMPI_H' >planted/sweep.hpp
[[ $(list_mentions planted) == planted/sweep.hpp:1:* ]] || fail "the planted mention was not found"

found=$(list_mentions "$PINTICK_SOURCE"/{include,tools})
[[ -z $found ]] || fail "$found"
