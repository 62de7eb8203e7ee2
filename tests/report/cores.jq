# Made-up latencies between 16 CPUs. Siblings are five times as quick as the usual pair.
def pair($a; $b):
  if $a % 8 == $b % 8 then {value: 2e-8, label: "same core"}
  elif ($a % 8 < 4) == ($b % 8 < 4) then {value: 4e-8, label: "same L3"}
  else {value: 1e-7, label: "same package"} end;
{format: "pintick/1",
 series: [range(15) as $from | {name: "core-latency", x: "cpu", unit: "s", tags: {from_cpu: "\($from)"},
   points: [range($from + 1; 16) | {x: .} + pair($from; .)]}]}
