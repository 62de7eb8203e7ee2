#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/base/random.hpp"
#include "pintick/measure/measurements.hpp"
#include "pintick/measure/sync.hpp"
#include "pintick/os/procfs/watch.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/stats/samples.hpp"

namespace pintick {

// Which points a pass samples, and how often the ranks stop to agree.
enum class Interleaving {
  // Each point gets the samples that it requests, spread evenly over the whole run. A round is one
  // sample, so the run can end after any, or before the first. For long samples.
  as_wanted,
  // Every pass samples every point, while any requests more. A round is as many passes as fit in a
  // tenth of a second, and there is always one pass. For short samples.
  whole_passes,
  // Whole passes of two points, A B then B A. A void sample voids its pass. more() is asked of
  // point 0 alone, about the ratio of the second time to the first.
  pairs,
};

// The same on every rank.
struct SchedulerOptions {
  Interleaving interleaving = Interleaving::as_wanted;
  double budget = base_detail::unbounded;  // Seconds from the scheduler's construction.
  Reduction reduction = Reduction::slowest_rank;
  bool evidence = true;  // Whether to read the kernel's records of this process.
  // That no other rank takes part, so a round may end as soon as the budget is spent.
  bool single_process = false;
};

// Samples a set of measurements in passes, each in a new shuffled order, so that a change in the
// machine's speed falls on all of them alike. A round is the samples between two agreements of the
// ranks. Every decision rests on agreed values, so all ranks make the same calls.
//
//   Scheduler scheduler(measurements, points);
//   scheduler.run();
//   Result first = scheduler.result(0);
class Scheduler {
 public:
  // `measurements` must outlive it. The budget starts here, so it covers any warming up.
  Scheduler(Measurements& measurements, std::size_t points, const SchedulerOptions& options = {});

  // Adds a point, before or between calls of run(), and returns its number. `expected_seconds` is
  // how long a sample will take with all that surrounds it, if that is known.
  std::size_t add(double expected_seconds = 0);

  // Counts a sample that the caller took outside the schedule. `seconds` is the same on every rank.
  void record(std::size_t point, double seconds);

  // Samples until no point requests more, the budget is spent or it is interrupted. With a `share`
  // below 1 it returns once that share of the passes is done. It may be called again, and goes on
  // where it was. Collective. Throws Error if Interleaving::pairs does not have two points.
  void run(double share = 1);

  // The point's time, reduced over the ranks, and this rank's own record. A point's samples are
  // spread over the whole run, so its evidence is that of the whole run. The caller adds the name,
  // the work and the clock, and can pass it to a Sync policy's collect() and diagnose_measurement.
  Result result(std::size_t point) const;
  // The same, into a Result whose other fields stay as they are.
  void fill(std::size_t point, Result& result) const;

  // The point's time so far.
  const Summary& time(std::size_t point) const { return points_[point].summary; }
  // With Interleaving::pairs, the second point's time over the first's, pass by pass.
  const Summary& ratio() const { return ratio_; }
  // Seconds since construction, on this rank.
  double elapsed() const { return measurements_.now() - start_; }
  // Why run() returned while samples were still requested. The same on every rank.
  bool interrupted() const { return interrupted_; }
  bool out_of_time() const { return out_of_time_; }

 private:
  // A round is short, so a body that slows down cannot overrun by much, or delay an interruption.
  static constexpr double max_round_seconds = 0.1;
  // Bounds the message in which the ranks agree on a round's samples.
  static constexpr double max_passes_per_round = 4096;
  // Enough for a first interval. Later rounds at most double the passes so far.
  static constexpr double passes_in_first_round = 12;
  // The share of the time that a quiet machine keeps a thread waiting for its CPU, at most.
  static constexpr double suspect_wait_share = 0.03;
  // Without a budget, a point is dropped after this many void samples in a row. Even where only one
  // sample in fifty is valid, chance gives such a run less than once in 10^8.
  static constexpr std::uint64_t max_consecutive_voids = 1000;

  using Schedule = std::vector<std::size_t>;  // Points, in the order in which they are sampled.

  struct PointState {
    stats_detail::Samples local{};
    stats_detail::Samples reduced{};
    Summary summary{};           // Of `reduced`.
    std::uint64_t attempts = 0;  // Void samples included.
    std::uint64_t consecutive_voids = 0;
    double more = 0;  // The last answer of Measurements::more.
    double cost = 0;  // Seconds per sample, with its hooks; 0 if unknown.

    double planned() const { return static_cast<double>(attempts) + more; }
  };

  bool is_paired() const { return options_.interleaving == Interleaving::pairs; }

  Schedule plan_round(double share);

  // The others' samples are spread over the passes of the point that requests most, so an unbounded
  // sample count would leave them none.
  void limit_to_budget(PointState& point) const;

  Schedule plan_one_sample(double passes, double last_pass);

  Schedule plan_whole_passes(double last_pass);

  // Returns the fewest passes that any rank proposes, and settles whether the run must end.
  double agree_on_passes(double proposed, bool budget_is_spent);

  void begin_pass();

  void take_round(const Schedule& schedule);

  // `slowest` keeps its void samples.
  void replace_by_means(const std::vector<double>& local, std::vector<double>& slowest);

  void count_ratios(const Schedule& schedule, std::size_t sample_count,
                    std::vector<double>& reduced);

  static void count_sample(PointState& point, double local, double reduced);

  // Among the points that request any, so that a round takes none of them past its request.
  double get_min_requested_count() const;

  // A point whose cost is still unknown counts as the most expensive one.
  double get_progress() const;

  Measurements& measurements_;
  SchedulerOptions options_;
  double start_;
  std::vector<PointState> points_;
  stats_detail::Samples ratios_;
  Summary ratio_;

  base_detail::Random random_;  // Seeded alike on every rank.
  Schedule order_;              // Of the current pass.
  std::size_t next_in_pass_ = 0;
  std::uint64_t passes_begun_ = 0;

  // As the ranks last agreed.
  double seconds_ = 0;
  bool suspect_ = false;
  bool interrupted_ = false;
  bool out_of_time_ = false;

  double first_wait_ = 0;
  std::optional<os_detail::Watch> watch_;
  Evidence evidence_;
  std::vector<ThreadPlace> placement_;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/measure/scheduler.ipp"
#endif
