#include "pintick/kernels/omp/core_latency.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"

#include <algorithm>

#include "bench/node_bench.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "progress.hpp"

namespace pintick::cli {
namespace {

const char* relation(const Cpu& a, const Cpu& b) {
  if (a.core == b.core) return "same core";
  if (a.l3 >= 0 && a.l3 == b.l3) return "same L3";
  if (a.numa >= 0 && a.numa == b.numa) return "same NUMA node";
  return a.package == b.package ? "same package" : "other package";
}

class CoreLatency : public NodeBench {
  void declare_kernel_options(Options& options) override {
    options.flag("--all-pairs", all_pairs_,
                 "Every pair. Default: from the first CPU to each other");
    timing_.declare(options);
  }

  void measure(Report& report) override {
    if (ranks() > 1) {
      throw mpi::AgreedError(
          "core-latency pairs the CPUs of one process; start it without a launcher");
    }
    const Plan plan = placement().plan_world(machine());
    const ThreadPin confirms_plan_is_for_this_machine(plan, 0);
    const CpuSet planned = plan.cpus();
    const std::vector<int> cpus(planned.begin(), planned.end());
    if (cpus.size() < 2) {
      throw Error("core-latency needs two CPUs but has only CPU " + planned.str() +
                  "; widen the mask, as with mpirun --bind-to none, or ask for more threads");
    }
    const std::size_t sources = all_pairs_ ? cpus.size() - 1 : 1;
    const std::size_t pairs = all_pairs_ ? cpus.size() * sources / 2 : cpus.size() - 1;
    ProgressLine progress("core-latency");
    double done = 0;
    for (std::size_t from = 0; from < sources && !should_stop(); ++from) {
      Series series{"core-latency", "cpu", "s", {}, {{"from_cpu", std::to_string(cpus[from])}}};
      series.description = describe_node_kernel(series.name, BoundBy::memory);
      for (std::size_t to = from + 1; to < cpus.size() && !should_stop(); ++to) {
        progress.show(done++ / static_cast<double>(pairs));
        series.points.push_back(measure_pair(cpus[from], cpus[to], report));
      }
      report.series.push_back(series);
    }
    report.about.title = "The time for a cache line to pass one way between two CPUs.";
    report.placement = plan.placement;
  }

  Point measure_pair(int from, int to, Report& report) const {
    const Result trip = omp::cache_line_round_trip(from, to, timing_.loop(0.1));
    record(report, trip, text::format("CPUs %d and %d", from, to));
    const auto cpu = [this](int id) {
      return *std::ranges::find_if(machine().cpus,
                                   [id](const Cpu& known) { return known.id == id; });
    };
    Point point = time_of_part(trip, to, 2);
    point.label = relation(cpu(from), cpu(to));
    return point;
  }

  bool all_pairs_ = false;
  TimingOptions timing_;
};

const Register<CoreLatency> core_latency_command{
    {"bench core-latency", "The time for a cache line to pass between two CPUs",
     "pintick bench core-latency --cpus 0-7 --all-pairs", Mpi::between_ranks}};

}  // namespace
}  // namespace pintick::cli
