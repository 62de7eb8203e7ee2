# Made-up runs of two benchmarks. Small messages slow down from 768 ranks, and two pairs fill the link.
def sizes: range(2; 21; 2) | pow(2; .);
{format: "pintick/1",
 series: [
   ((96, 192, 384, 768, 1536) as $ranks |
    {name: "allreduce", x: "bytes", unit: "s", tags: {ranks: "\($ranks)"},
     points: [sizes | {x: ., value: (($ranks | log2) * (if $ranks < 768 then 1e-6 else 5e-6 end) + . / 1e9)}]}),
   ((1, 2, 4, 8) as $pairs |
    {name: "multipair", x: "bytes", unit: "B/s", tags: {pairs: "\($pairs)"},
     points: [sizes | {x: ., value: (. / (1e-6 + . / 6e9) * ([$pairs, 2] | min))}]})]}
