#!/usr/bin/env bash
# Regions leave the cycle counter alone where the kernel has given up on it.
source "$(dirname "$0")/regions.sh"
need unshare
clock_source=/sys/devices/system/clocksource/clocksource0/current_clocksource
grep -Eqx 'tsc|arch_sys_counter' $clock_source || skip "needs a kernel that trusts the counter"
echo hpet >fallen_back
unshare -rm mount --bind fallen_back $clock_source || skip "needs mount namespaces"

expect_status 0 "$built/one_process" names
expect_json report.json '.about.clock == "cycle"'
expect_status 0 unshare -rm sh -c "mount --bind fallen_back $clock_source && exec \"\$0\" names" "$built/one_process"
expect_json report.json '.about.clock == "monotonic"'
expect_region outer/sleep '.seconds.max >= 0.0199 and .seconds.max < 10'
