#!/usr/bin/env bash
# planted.sh MODE: a program to tune. It reports its steps' times without taking them. It leaves a
# process behind that holds $WITNESS/lock, so a later launch can tell if that one still lives.
exec 9>"$WITNESS/lock"
flock --nonblock 9 || echo "$1" >>"$WITNESS/overlaps"
setsid sleep 600 &
printf '%s|%s|%s\n' "$1" "${SETTING:-}" "$(cat input.txt)" >>"$WITNESS/launches"
echo changed >data.txt

seconds=0.01 energy=-7.5
case $1 in
  usual) seconds=2 ;;
  quick) seconds=1 energy=-7.5000001 ;;
  wrong) energy=-7.6 ;;
  crash) echo 'last words' && kill -SEGV $$ ;;
  greedy) ulimit -v 100000 && exec awk 'BEGIN { for (text = "x"; 1; ) text = text text }' ;;
  hang) sleep 600 ;;
  pause) seconds=1.5 && if [[ ! -e $WITNESS/go ]]; then touch "$WITNESS/paused" && sleep 600; fi ;;
  *) seconds=3 ;;
esac
printf 'step %s\n' 100 "$seconds" "$seconds"
echo "energy $energy"
