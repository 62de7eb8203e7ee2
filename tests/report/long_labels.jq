# A made-up result with the longest labels that each kind of chart may have to hold.
def host: "gpu-partition-rack12-node\(100 + .)";
def by_host($count; $unit; $value):
  {name: "rate on \($count)", x: "host", unit: $unit,
   points: [range($count) | {x: ., label: host, value: ($value * (if . == 1 then 0.8 else 1 end))}]};
{format: "pintick/1",
 series: [
   {name: "dgemm", x: "size", unit: "flop/s",
    points: [range(12) | {x: (1234567 * pow(1.5; .)), value: (4e8 + 4e7 * .)}]},
   {name: "stencil", x: "bytes", unit: "lattice updates/s",
    points: [range(20) | {x: (1000 * pow(2; .)), value: (2e8 + 1e6 * .)}]},
   {name: "regions", x: "region", unit: "s",
    points: [range(3) | {x: ., label: "orthogonalise_wavefunctions_\(.)", value: 0.0123,
      metrics: {before_seconds: 1.5, speedup: 121.95, efficiency_share: 1.9}}]},
   by_host(3; "flop/s"; 8.88e8), by_host(4; "lattice updates/s"; 8.88e8),
   by_host(40; "flop/s"; 8.88e8), by_host(41; "lattice updates/s"; 8.88e8)],
 links: [range(6) as $from | range($from + 1; 6) |
   {from: ($from | host), to: host, latency: 1.23e-4, bandwidth: 8.88e8}],
 findings: [{id: "slow-host", severity: "warning", hosts: [1 | host], message: "It is slow."}]}
