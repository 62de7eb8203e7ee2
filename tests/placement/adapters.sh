#!/usr/bin/env bash
# pintick run --near nic, on a described host with two adapters of two ports.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
need_two_cpus
unset HWLOC_SYNTHETIC UCX_NET_DEVICES OMPI_MCA_btl_openib_if_include FI_VERBS_DEVICE_NAME
export HWLOC_THISSYSTEM=1 HWLOC_XMLFILE=$PWD/host.xml

# describe STATE...: of each port, with 4 for active and 1 for down.
describe() {
  local all='cpuset="0x3" complete_cpuset="0x3" nodeset="0x1" complete_nodeset="0x1"' number
  echo "<topology version=\"2.0\"><object type=\"Machine\" os_index=\"0\" $all>"
  echo "<object type=\"NUMANode\" os_index=\"0\" $all/>"
  for number in 0 1; do
    echo "<object type=\"PU\" os_index=\"$number\" ${all//0x3/0x$((number + 1))}/>"
  done
  for number in 0 1; do
    echo "<object type=\"PCIDev\" pci_busid=\"0000:0$number:00.0\" pci_type=\"0207 [15b3:1019] [15b3:0001] 00\">"
    echo "<object type=\"OSDev\" name=\"mlx5_$number\" osdev_type=\"3\">"
    echo "<info name=\"Port1State\" value=\"$1\"/><info name=\"Port2State\" value=\"$2\"/></object></object>"
    shift 2
  done
  echo '</object></topology>'
} >host.xml

run=("$PINTICK" run --near nic -- printenv UCX_NET_DEVICES)
# Two ranks of a launcher, which would itself read hwloc's variables.
chosen() {
  for rank in 0 1; do PINTICK_LOCAL_RANK=$rank PINTICK_LOCAL_SIZE=2 "${run[@]}"; done | paste -sd ' '
}

describe 4 4 4 1
expect_equal "$(chosen)" 'mlx5_0:1 mlx5_1:1'
expect_equal "$(UCX_NET_DEVICES=mlx5_0:2 chosen)" 'mlx5_0:2 mlx5_0:2'
expect_equal "$(UCX_NET_DEVICES=^mlx5_0:1 chosen)" 'mlx5_1:1 mlx5_1:1'
UCX_NET_DEVICES=eth7 expect_refusal 'UCX_NET_DEVICES allows none' "${run[@]}"
describe 1 1 1 4
expect_equal "$(chosen)" 'mlx5_1:2 mlx5_1:2'
describe 1 1 1 1
expect_refusal 'no working network adapter' "${run[@]}"
