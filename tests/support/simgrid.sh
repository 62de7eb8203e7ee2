# shellcheck shell=bash
# A simulated cluster. Source it after common.sh.
#
#   simulate [OPTION VALUE]... PROGRAM [ARGUMENT...]
#
# PROGRAM is a name given to pintick_add_simgrid_program. Hosts are node0, node1, ... Each core does
# 1 GFLOP/s in smpi_execute_flops, and other code takes no time. Each host has one full-duplex link
# of 10 GB/s and 0.5 us to a switch, so 1 us from host to host. Within a host it is 20 GB/s and 0.2 us.
#
#   --hosts N                 default 2
#   --ranks-per-host N        default 1; consecutive ranks share a host
#   --slow-host I:FACTOR      host I computes at FACTOR times the speed     (these three may repeat)
#   --slow-link I:FACTOR      its link has FACTOR times the bandwidth
#   --high-latency I:FACTOR   its link has FACTOR times the latency
#   --cliff BYTES:FACTOR      larger messages get FACTOR times the bandwidth
#   --saturating-pairs N      a rank's MPI_Isend feeds only 1/N of a link
#   --jitter SHARE            every speed, bandwidth and latency is off by up to this share
#   --seed N                  for the jitter
#   --cfg NAME:VALUE          any SimGrid setting

simulated_bandwidth=10000000000

# write_platform HOSTS CORES JITTER SEED [KIND:HOST:FACTOR...]
write_platform() {
  awk -v hosts="$1" -v cores="$2" -v jitter="$3" -v seed="$4" -v faults="${*:5}" \
    -v bandwidth="$simulated_bandwidth" '
    # Park and Miller, since rand() differs between awks.
    function draw() { state = state * 48271 % 2147483647; return 2 * state / 2147483647 - 1 }
    function scale(kind, i) { return ((kind, i) in planted ? planted[kind, i] : 1) * (1 + jitter * draw()) }
    BEGIN {
      state = seed + 1
      for (i = 0; i < 8; i++) draw()
      for (n = split(faults, list, " "); n > 0; n--) {
        split(list[n], part, ":")
        planted[part[1], part[2]] = part[3]
      }
      print "<?xml version=\"1.0\"?>"
      print "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">"
      print "<platform version=\"4.1\"><zone id=\"cluster\" routing=\"Cluster\">"
      for (i = 0; i < hosts; i++) {
        printf "<host id=\"node%d\" speed=\"%.0ff\" core=\"%d\"/>\n", i, 1e9 * scale("slow-host", i), cores
        printf "<link id=\"link%d\" bandwidth=\"%.0fBps\" latency=\"%.3fns\" sharing_policy=\"SPLITDUPLEX\"/>\n",
          i, bandwidth * scale("slow-link", i), 500 * scale("high-latency", i)
        printf "<link id=\"memory%d\" bandwidth=\"20GBps\" latency=\"200ns\" sharing_policy=\"FATPIPE\"/>\n", i
        printf "<host_link id=\"node%d\" up=\"link%d_UP\" down=\"link%d_DOWN\"/>\n", i, i, i
      }
      for (i = 0; i < hosts; i++) {
        printf "<route src=\"node%d\" dst=\"node%d\" symmetrical=\"NO\"><link_ctn id=\"memory%d\"/></route>\n", i, i, i
      }
      print "</zone></platform>"
    }'
}

# Skips the test. Call it first if simulate's output is redirected.
need_simgrid() {
  need smpirun
  [[ -d $PINTICK_BUILD/simgrid ]] || skip "SimGrid was missing when the tests were configured"
}

simulate() {
  local hosts=2 cores=1 jitter=0 seed=1 sizes=0:1 faults=() settings=() status=0 folder host
  while [[ $1 == --* ]]; do
    case $1 in
      --hosts) hosts=$2 ;;
      --ranks-per-host) cores=$2 ;;
      --slow-host | --slow-link | --high-latency) faults+=("${1#--}:$2") ;;
      --cliff) sizes="0:1;$((${2%:*} + 64)):${2#*:}" ;; # Past the size and its envelope.
      --saturating-pairs) settings+=("--cfg=smpi/ois:0:0:$(jq -n "$2 / $simulated_bandwidth")") ;;
      --jitter) jitter=$2 ;;
      --seed) seed=$2 ;;
      --cfg) settings+=("--cfg=$2") ;;
      *) fail "simulate has no option $1" ;;
    esac
    shift 2
  done
  need_simgrid
  folder=$(mktemp -d -p "$PWD")
  write_platform "$hosts" "$cores" "$jitter" "$seed" "${faults[@]}" >"$folder/platform.xml"
  for ((host = 0; host < hosts; ++host)); do echo "node$host:$cores"; done >"$folder/hosts"
  # MPI_Wtime takes 10 ns, so that a loop which spins on it ends.
  TMPDIR=$folder smpirun -np $((hosts * cores)) -platform "$folder/platform.xml" -hostfile "$folder/hosts" \
    --log=root.thres:warning --cfg=smpi/host-speed:1Gf --cfg=smpi/simulate-computation:no \
    --cfg=smpi/barrier:ompi_recursivedoubling --cfg=smpi/allreduce:rdb --cfg=smpi/reduce:binomial \
    --cfg=smpi/gather:ompi_binomial --cfg=smpi/lat-factor:0:1 "--cfg=smpi/bw-factor:$sizes" --cfg=network/crosstraffic:0 \
    --cfg=smpi/wtime:1e-8 "${settings[@]}" \
    "$PINTICK_BUILD/simgrid/$1" "${@:2}" 2>"$folder/log" || status=$?
  head -c 20000 "$folder/log" >&2
  # SimGrid exits with 0 after a deadlock.
  if grep -qi deadlock "$folder/log"; then status=1; fi
  rm -rf "$folder"
  return "$status"
}
