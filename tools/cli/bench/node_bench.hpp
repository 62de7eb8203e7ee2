#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint.hpp"
#include "command.hpp"
#include "output.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "pintick/clock/stopwatch.hpp"
#include "pintick/measure/loop.hpp"
#include "placement_options.hpp"
#include "world.hpp"

namespace pintick::cli {

// Stops when precise, or after a given count of samples.
class NodeStop {
 public:
  double budget;

  NodeStop(const UntilPrecise& precise, std::optional<std::uint64_t> samples)
      : budget(precise.budget), precise_(precise), samples_(samples) {}
  std::uint64_t more(const Progress& progress);

 private:
  UntilPrecise precise_;
  std::optional<std::uint64_t> samples_;
};

// Ranks on one CPU would each time a short sample while the others wait their turn, and the sum of
// their rates would be a fiction. For them a sample lasts until all have finished.
class NodeBarrier : public NoSync {
 public:
  explicit NodeBarrier(bool ranks_share_cpus) : ranks_share_cpus_(ranks_share_cpus) {}

  template <class Timed>
  double sample(Timed&& timed) {
    world_->barrier();
    if (!ranks_share_cpus_) return timed();
    const Stopwatch watch;
    timed();
    world_->barrier();
    return watch.seconds();
  }

  void agree(std::vector<double>& values) override;
  void collect(Result& result) override;
  void abort(const char* what) override;

 private:
  const Group* world_ = &get_world();
  bool ranks_share_cpus_;
};

using NodeLoop = Loop<CycleClock, NodeBarrier, NodeStop>;

// -i, -x and --seconds.
class TimingOptions {
 public:
  void declare(Options& options);
  // `default_seconds` is the budget unless the user gave one. It is shared among `parts` loops.
  NodeLoop loop(double default_seconds, int parts = 1, bool ranks_share_cpus = false) const;

 private:
  std::optional<int> samples_;
  std::optional<int> warm_up_;
  std::optional<double> seconds_;
};

Description describe_node_kernel(const std::string& name, BoundBy bound_by);

// The time of one of the `parts` that make up a call.
Point time_of_part(const Result& result, double x, double parts);

// Whether any rank was interrupted. Collective.
bool should_stop();

// Every rank's `validation-failed` on rank 0, as one finding that names the hosts. Collective.
Findings gather_validation_failures(const Findings& local);

// What the commands that measure a node share. Every rank runs the kernel at the same time, on its
// own data. The helpers are collective.
class NodeBench : public Command {
 public:
  void declare(Options& options) final;
  int run() final;

 protected:
  virtual void declare_kernel_options(Options& options) = 0;
  virtual void measure(Report& report) = 0;

  const Machine& machine() const { return machine_; }
  int ranks() const { return get_world().size(); }
  int ranks_on_host() const { return ranks_on_host_; }
  const PlacementOptions& placement() const { return placement_; }

  // Refuses a size that the host's ranks together have no room for.
  void require_memory(double bytes_per_rank, const std::string& what) const;
  // For a default size, the most that each rank should take. The same on all ranks.
  double get_memory_share_bytes() const;
  // Takes the measurement's record, placement and findings. `label` tells it from the others in a
  // checkpoint, which has no table.
  void record(Report& report, Result result, const std::string& label) const;

 private:
  PlacementOptions placement_;
  OutputOptions output_;
  Checkpoint* checkpoint_ = nullptr;  // While measure() runs.
  Machine machine_;
  int ranks_on_host_ = 1;
};

}  // namespace pintick::cli
