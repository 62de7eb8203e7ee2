# A made-up result for $hosts hosts with every kind of record that the page draws. Host 1 computes
# slowly, and the last host has a slow link.
def name: "node\(1000 + .)";
def wobble: 1 + 0.015 * (. * 12.9898 | sin);
def point($x; $value): {x: $x, value: $value, low: ($value * 0.96), high: ($value * 1.04)};
def sizes: range(23) | pow(2; .);
def seconds: (1.2e-6 + . / 12e9) * (if . >= 524288 then 1.4 else 1 end);
def region($path; $mean; $spread):
  {path: $path, calls: (40 * $hosts), ranks: (2 * $hosts), slowest_rank: 2, slowest_host: (1 | name),
   seconds: {min: ($mean * (1 - $spread)), mean: $mean, max: ($mean * (1 + $spread))}};
[range($hosts)] as $all | ($hosts - 1) as $last |
{format: "pintick/1",
 about: {title: "Survey of \($hosts) hosts", exclude: ([1, $last] | unique | map(name) | join(","))},
 placement: [$all[] as $host | range(2) as $rank | range(12) as $thread |
   {rank: (2 * $host + $rank), thread: $thread, host: ($host | name), cpus: [16 * $rank + $thread + 1]}],
 layouts: [{hosts: ($all | map(name)), cpus: [range(64) |
   {id: ., core: (. % 32), l3: (. % 32 / 8 | floor), numa: (. % 32 / 16 | floor),
    package: (. % 32 / 16 | floor)}]}],
 series: [
   {name: "bandwidth", x: "bytes", unit: "B/s", tags: {path: "inter"}, points: [sizes | point(.; . / seconds)]},
   {name: "latency", x: "bytes", unit: "s", points: [sizes | point(.; seconds)]},
   {name: "barrier", x: "ranks", unit: "s",
    points: [range(1; 8) | point(pow(2; .); . * (if . == 4 then 9e-6 else 2e-6 end))]},
   {name: "dgemm", x: "host", unit: "flop/s", points: [$all[] |
     point(.; 9e11 * wobble * (if . == 1 then 0.88 else 1 end)) + {label: name}]},
   {name: "triad", x: "host", unit: "B/s", points: [$all[] | point(.; 2e11 * wobble) + {label: name}]}],
 links: [$all[] as $from | range($from + 1; $hosts) | (. * $hosts + $from | wobble) as $wobble |
   {from: ($from | name), to: name, latency: (1.2e-6 * $wobble),
    bandwidth: (12e9 * $wobble * (if . == $last then 0.5 else 1 end))}],
 regions: [region(["scf"]; 10; 0.01), region(["scf", "fft"]; 6; 0.1),
   region(["scf", "fft", "MPI_Alltoall"]; 2.5; 0.4), region(["scf", "orthogonalise"]; 3; 0.2)],
 findings: [
   {id: "slow-host", severity: "warning", hosts: [1 | name], message: "\(1 | name) runs DGEMM 12% slow.",
    advice: "Leave it out."},
   {id: "slow-link", severity: "warning", hosts: [$last | name], advice: "Check its cable.",
    message: "\($last | name) has half the bandwidth with every partner."}]}
