#!/usr/bin/env bash
# in_guest.sh KERNEL_OPTION SCRIPT ARGUMENT...: runs a script of the folder guest on 16 emulated CPUs.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/support/guest.sh"
source "$PINTICK_SOURCE/tests/support/slurm.sh"
need jq numactl
[[ $2 != slurm.sh ]] || need_slurm
in_guest "$1" "$PINTICK_SOURCE/tests/placement/guest/$2" "${@:3}"
