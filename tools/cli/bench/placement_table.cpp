#include "bench/placement_table.hpp"

#include <algorithm>
#include <optional>

#include "interruption.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/omp/scoped_pin.hpp"
#include "pintick/rules/placement.hpp"
#include "pintick/stats/summary.hpp"
#include "progress.hpp"

namespace pintick::cli {
namespace {

// A launcher that was told to start more ranks than there are CPUs has asked for oversubscription.
// Once the user narrows the CPUs or counts threads, too few CPUs are an error again.
Plan plan_for(const PlacementOptions& options, const Machine& machine,
              const PlacementOptions::Choice& choice) {
  const Restrictions given = options.restrictions();
  const bool narrowed = given.cpus || !given.subset.empty() || !given.os_cpus.empty();
  const bool names_cpus = choice.policy.find(':') != std::string::npos;
  if (get_world().is_true_on_any_rank(choice.threads > 0 || narrowed || names_cpus)) {
    return options.plan_world(machine, choice);
  }
  return plan_hosts(machine, oversubscribe(NamedPolicy(choice.policy)), 0);
}

bool shares_cpus(const Plan& plan) {
  const CpuSet local_cpus = plan.cpus();
  return std::ranges::any_of(plan.placement, [&](const ThreadPlace& place) {
    return place.rank != plan.rank && !(place.cpus & local_cpus).empty();
  });
}

}  // namespace

PlacementTable::PlacementTable(const PlacementOptions& options, const Machine& machine,
                               const std::vector<std::string>& implementations) {
  std::vector<PlacementOptions::Choice> choices;
  get_world().agree([&] {
    choices = options.choices();
    options.restrictions();
  });
  for (const auto& choice : choices) {
    const Plan plan = plan_for(options, machine, choice);
    Row row{choice.policy, plan, static_cast<int>(get_world().reduce_max(plan.threads())),
            get_world().is_true_on_any_rank(shares_cpus(plan)), 0};
    if (implementations.empty()) rows_.push_back(row);
    for (const std::string& implementation : implementations) {
      row.label = choice.policy + ", " + implementation;
      rows_.push_back(row);
      ++row.implementation;
    }
  }
}

int PlacementTable::get_max_thread_count() const {
  int max_count = 0;
  for (const Row& row : rows_) max_count = std::max(max_count, row.threads);
  return max_count;
}

std::string PlacementTable::describe_row() const {
  const Row& row = rows_[current_];
  return row.label + ", " + text::count(static_cast<std::size_t>(row.threads), "thread");
}

// The rows as the scheduler's points. A sample is all that `measure` does under one placement.
class PlacementTable::RowMeasurements final : public Measurements {
 public:
  RowMeasurements(PlacementTable& table, const std::string& title,
                  const std::function<void()>& measure)
      : table_(table), measure_(measure), progress_(title) {}

  double sample(std::size_t row) override {
    table_.current_ = row;
    if (is_first_rank()) progress_.show(share_done_, table_.rows_[row].label);
    const Stopwatch watch;
    std::optional<omp::ScopedPin> pin;
    get_world().agree([&] { pin.emplace(table_.rows_[row].plan); });
    table_.pin_ = &*pin;
    measure_();
    table_.pin_ = nullptr;
    return watch.seconds();
  }
  std::uint64_t more(std::size_t /*row*/, const Progress& progress) override {
    return static_cast<std::uint64_t>(table_.passes()) - progress.summary.samples;
  }
  void agree(std::vector<double>& values) override {
    get_world().reduce(values, group_detail::Operator::max);
  }
  bool interrupted() override { return cli::interrupted(); }
  void show_progress(double share) override { share_done_ = share; }

 private:
  PlacementTable& table_;
  const std::function<void()>& measure_;
  ProgressLine progress_;
  double share_done_ = 0;
};

void PlacementTable::run(const std::string& title, const std::function<void()>& measure) {
  RowMeasurements rows(*this, title, measure);
  SchedulerOptions options;
  options.evidence = false;  // Each loop gathers its own, while the team is pinned.
  Scheduler(rows, rows_.size(), options).run();
}

void PlacementTable::add(const Result& result, const std::string& variant) {
  if (result.time.samples == 0) return;
  auto cell = std::ranges::find_if(cells_, [&](const Cell& known) {
    return known.row == current_ && known.variant == variant && known.passes[0].name == result.name;
  });
  if (cell == cells_.end()) {
    const auto is_later = [&](const Cell& known) { return known.row > current_; };
    cell = cells_.insert(std::ranges::find_if(cells_, is_later), {current_, variant, {}});
  }
  cell->passes.push_back(result);
  std::ranges::sort(cell->passes,
                    [](const Result& a, const Result& b) { return a.rate() < b.rate(); });
}

// The middle pass, with an interval that spans all: a difference within it may be only drift.
Point PlacementTable::point_of(const Cell& cell) const {
  const Row& row = rows_[cell.row];
  const Result& middle = cell.passes[cell.passes.size() / 2];
  Point point = middle.rate_point(row.threads);
  // It holds each pass's interval, and the range of their medians, so it is as sure as the best.
  point.confidence = summarise(std::vector<double>(cell.passes.size())).confidence;
  if (cell.passes.size() > 1) point.interval = IntervalKind::median;
  point.samples = 0;
  for (const Result& pass : cell.passes) {
    *point.samples += pass.time.samples;
    point.confidence = std::max(*point.confidence, pass.time.confidence);
    point.low = std::min(point.low, pass.rate_point(0).low);
    point.high = std::max(point.high, pass.rate_point(0).high);
  }
  point.label = row.label + (cell.variant.empty() ? "" : ", " + cell.variant);
  point.metrics = middle.metrics;
  return point;
}

void PlacementTable::judge_placements(Report& report) const {
  for (const Row& row : rows_) report.add_new(row.plan.findings);
  if (!is_first_rank()) return;
  for (const Cell& cell : cells_) {
    report.placement = cell.passes.front().placement;
    Findings findings = diagnose_placement(report);
    for (Finding& finding : findings) {
      if (rows_.size() > 1)
        finding.message = "Under " + rows_[cell.row].label + ", " + finding.message;
    }
    report.add_new(findings);
  }
}

void PlacementTable::fill(Report& report, BoundBy bound_by, const Tags& tags) const {
  judge_placements(report);
  const Cell* fastest = nullptr;
  for (const Cell& cell : cells_) {
    const Result& first = cell.passes.front();
    auto series = std::ranges::find_if(
        report.series, [&](const Series& known) { return known.name == first.name; });
    if (series == report.series.end()) {
      series = report.series.insert(series, series_for(first.name, "threads", first.work));
      series->tags = tags;
      series->description = describe_node_kernel(first.name, bound_by);
    }
    series->points.push_back(point_of(cell));
    const bool in_last_series = series + 1 == report.series.end();
    if (in_last_series &&
        (series->points.size() == 1 || series->points.back().value > point_of(*fastest).value)) {
      fastest = &cell;
    }
  }
  if (!fastest) return;
  report.placement = fastest->passes.front().placement;
  if (rows_.size() == 1) return;
  const Row& row = rows_[fastest->row];
  report.about.title += " The map is of the fastest, " + row.label + " with " +
                        text::count(static_cast<std::size_t>(row.threads), "thread") + '.';
}

}  // namespace pintick::cli
