#include "pintick/kernels/omp/noise.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/os/affinity/affinity.hpp"

#include <omp.h>

#include <optional>

#include "bench/node_bench.hpp"
#include "interruption.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/rules/cluster/noisy_core.hpp"
#include "progress.hpp"

namespace pintick::cli {
namespace {

class Noise : public NodeBench {
  void declare_kernel_options(Options& options) override {
    options.option("--seconds", seconds_, 0.01, 86400, "How long to watch. Default: 2");
  }

  void measure(Report& report) override {
    const Plan plan = placement().plan_world(machine());
    std::optional<omp::ScopedPin> pin;
    get_world().agree([&] { pin.emplace(plan); });

    const double seconds = seconds_.value_or(2);
    ProgressLine progress("noise");
    const bool shows_progress = is_first_rank();
    const auto should_continue = [&](double watched) {
      if (shows_progress && omp_get_thread_num() == 0) progress.show(watched / seconds);
      return !interrupted();
    };
    std::vector<CoreNoise> cores = omp::noise(seconds, should_continue);
    for (CoreNoise& core : cores) core.host = get_world().host_name();
    cores = get_world().concatenate(cores);

    std::vector<ThreadPlace> local_places;
    for (const ThreadPlace& place : plan.placement) {
      if (place.rank == plan.rank) local_places.push_back(place);
    }
    report.placement = get_world().concatenate(local_places);
    report.about.title = "The time that each CPU lost in " +
                         text::seconds(cores.empty() ? 0 : cores[0].seconds) + '.';
    report.series.push_back(to_series(cores));
    report.add(plan.findings);
    report.add(diagnose_noise(cores));
  }

  std::optional<double> seconds_;
};

const Register<Noise> noise_command{{"bench noise", "Find the cores that lose time, and to what",
                                     "pintick bench noise --seconds 10", Mpi::between_ranks}};

}  // namespace
}  // namespace pintick::cli
