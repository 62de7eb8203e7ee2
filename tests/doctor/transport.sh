#!/usr/bin/env bash
# TCP that is forced between the ranks of one host is named, and shared memory is quiet.
source "$(dirname "$0")/../support/common.sh"

slow='[.findings[] | select(.id == "slow-transport") | .severity]'
for command in 'bench latency -m 8:64' 'bench barrier -i 100' 'doctor --seconds 1'; do
  read -ra words <<<"$command --format json"
  launch 2 "$PINTICK" "${words[@]}" >shared.json
  expect_json shared.json "$slow == [] and (.about.transport | startswith(\"shared memory\"))"
  # Open MPI's settings, and those of MPICH over UCX.
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo \
    MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self UCX_NET_DEVICES=lo launch 2 "$PINTICK" "${words[@]}" >tcp.json
  expect_json tcp.json "$slow == [\"warning\"] and .about.transport == \"TCP within a host\""
done
