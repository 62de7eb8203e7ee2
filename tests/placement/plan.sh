#!/usr/bin/env bash
# pintick plan: its output, and what it refuses.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/placement/setup.sh"
need jq
plan() { "$PINTICK" plan --topology 'pack:2 core:4 pu:2' "$@"; }

plan --policy scatter --threads 6 --format json >plan.json
expect_json plan.json '[.placement[].cpus[]] == [0, 8, 2, 10, 4, 12] and .placement[0].gpu == null'
plan --policy kmp:granularity=fine,compact,1 --subset 1s@1 --cpus 1-15 --threads 2 --format json >plan.json
expect_json plan.json '[.placement[].cpus[]] == [8, 10]'
expect_status 0 plan --ranks 2 --threads 2 --exclude-os-core
expect_text out '^ +\. +0 +0 +\.$'
expect_text out '^1 +- +2 +8,10'
# srun's manual: one hexadecimal mask for each task of the node, with an optional 0x.
expect_equal "$(plan --ranks 2 --threads 2 --emit slurm)" --cpu-bind=mask_cpu:0x5,0x500

expect_refusal "unknown policy 'tight'.*compact" plan --policy tight
expect_refusal '17 threads.*16 CPUs.*--oversubscribe' plan --threads 17
expect_refusal "--threads must be .* got '0'" plan --threads 0
expect_refusal 'CPU 16 is outside' plan --policy list:3,16
expect_refusal 'CPU 99 is outside' plan --cpus 0,99
expect_refusal 'nothing is left' plan --cpus 0-1 --exclude-os-core
expect_refusal "'5-3' runs backwards" plan --cpus 0,5-3
expect_refusal "'x' is not a number" plan --os-cpus 0,x
expect_refusal "'3q'" plan --subset 1s,3q
expect_refusal "'9c' asks for more" plan --subset 9c
expect_refusal "'compakt'" plan --policy kmp:granularity=fine,compakt
expect_refusal "'grain'" plan --policy kmp:granularity=grain,compact
expect_refusal 'needs brackets' plan --policy 'kmp:explicit,proclist=[0,1'
expect_refusal 'no GPU' plan --near gpu
expect_refusal 'cannot plan' plan --ranks 60000 --threads 60000 --oversubscribe

expect_refusal 'absent.xml.*No such file' "$PINTICK" plan --topology absent.xml
expect_refusal 'absent.xml' env HWLOC_XMLFILE=absent.xml "$PINTICK" plan
expect_refusal "'core:many'" env HWLOC_SYNTHETIC='pack:2 core:many' "$PINTICK" plan
expect_refusal "'gizmo:2'" "$PINTICK" plan --topology 'pack:2 gizmo:2 pu:2'
expect_refusal 'past 8192' "$PINTICK" plan --topology 'pack:1000 core:1000 pu:1000'
expect_refusal 'above 1024' "$PINTICK" plan --topology 'core:8192 pu:1'
expect_refusal '32 MiB' "$PINTICK" plan --topology /dev/zero
echo 'some prose' >prose.xml
expect_refusal 'no <topology>' "$PINTICK" plan --topology prose.xml
sets='cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"'
cat >good.xml <<XML
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" $sets>
    <object type="NUMANode" os_index="0" $sets/>
    <object type="PU" os_index="0" $sets/>
  </object>
</topology>
XML
expect_status 0 "$PINTICK" plan --topology good.xml
# damaged SED-SCRIPT MESSAGE
damaged() {
  sed "$1" good.xml >bad.xml
  expect_refusal "bad.xml.*$2" "$PINTICK" plan --topology bad.xml
}
damaged 7,8d 'line [67] is malformed'
damaged 7d 'line 7 is malformed.*tag mismatch'
damaged '6s/ complete_cpuset="0x1"//' 'line 6 lacks complete_cpuset'
damaged '6s/"0x1"/",0x1"/' 'line 6 has a bad cpuset'
damaged '6s/PU/Gizmo/' "line 6 has the unknown type 'Gizmo'"
damaged '6s/"PU"/PU/' 'line 6 is malformed'
damaged '6s/os_index="0"/os_index="65536"/' 'line 6 needs an os_index'
damaged '4s/Machine/Package/' "line 4 has a misplaced 'Package'"
