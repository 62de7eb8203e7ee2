# A made-up profile of 64 ranks on a grid. Rank 37 works longest in scf/fft, and MPI_Bcast, the only
# call outside the regions, takes 0.17% of the run.
def host: "nid00\(10 + (. / 16 | floor)).cluster.example.org";
def spread($min; $mean; $max): {min: $min, mean: $mean, max: $max};
def region($path; $seconds):
  {path: $path, calls: 640, ranks: 64, seconds: $seconds, slowest_rank: 37, slowest_host: (37 | host),
   busiest_rank: 37, busiest_host: (37 | host)};
{format: "pintick/1",
 launch: {command: "'/opt/my codes/solver' -in large.in", date: "2026-01-02T03:04:05Z", ranks: 64},
 regions: [region(["scf"]; spread(90; 90; 90)) + {computing: spread(58; 60; 88)},
   region(["scf", "fft"]; spread(38; 40; 68)), region(["scf", "MPI_Waitall"]; spread(2; 30; 32)),
   region(["fft"]; spread(1; 1; 1)), region(["MPI_Bcast"]; spread(0.17; 0.17; 0.17))],
 profile: {
   run: (region([]; spread(100; 100; 100)) + {exclusive: spread(8.83; 8.83; 8.83), computing: spread(68; 70; 98)}),
   split: {program_seconds: 1920, fft_seconds: 2560, transfer_seconds: 128, waiting_seconds: 1792},
   efficiency: {parallel: 0.7, load_balance: 0.714, communication: 0.98},
   ranks: [range(64) | (if . == 37 then 2 else 30 + sin end) as $mpi |
     {rank: ., host: host, seconds: 100, mpi_seconds: $mpi, waiting_seconds: ($mpi - 2), cpu_seconds: 99, peak_bytes: 4e8}],
   libraries: [{name: "libfftw3.so.3", kind: "fft", seconds: 2560}, {name: "solver", kind: "program", seconds: 1920}],
   functions: [{name: "fftw_execute", library: "libfftw3.so.3", region: "scf/fft", seconds: 2560},
     {name: "solver::apply<std::complex<double>, solver::layout::column_major>", library: "solver", seconds: 1920}],
   call_sites: [{call: "MPI_Waitall", caller: "halo", calls: 640, seconds: 1909, waiting_seconds: 1792},
     {call: "MPI_Bcast", caller: "main", calls: 64, seconds: 11}],
   traffic: [range(64) as $from | (1, 63, 8, 56) |
     {from: $from, to: (($from + .) % 64), messages: 10, bytes: (if . % 8 == 0 then 1e5 else 1e6 end)}]},
 findings: [{id: "imbalance", severity: "warning", hosts: [37 | host],
   message: "In 'scf/fft', rank 37 on \(37 | host) takes 68.0 s against a mean of 40.0 s."}]}
