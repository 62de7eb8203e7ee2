#include "bench/node_bench.hpp"

#include <algorithm>

#include "dispatch.hpp"
#include "interruption.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/run.hpp"
#include "pintick/group/gather_result.hpp"
#include "pintick/group/per_host.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "support/format.hpp"

namespace pintick::cli {
namespace {

bool is_validation_failure(const Finding& finding) {
  return finding.id == catalogue::ValidationFailed::id;
}

Finding make_interruption_finding() {
  return catalogue::IncompleteRun::warning(
      "The run was interrupted; these are the points measured by then.",
      "Run it again to the end.");
}

}  // namespace

Description describe_node_kernel(const std::string& name, BoundBy bound_by) {
  return {Operation::local, bound_by, MessagePath::unknown, BufferUse::unknown, "pintick", name};
}

Point time_of_part(const Result& result, double x, double parts) {
  Point point = result.time_point(x);
  for (double* figure : {&point.value, &point.low, &point.high}) *figure /= parts;
  return point;
}

bool should_stop() { return get_world().is_true_on_any_rank(interrupted()); }

std::uint64_t NodeStop::more(const Progress& progress) {
  return samples_ ? *samples_ - progress.summary.samples : precise_.more(progress);
}

void NodeBarrier::agree(std::vector<double>& values) {
  world_->reduce(values, group_detail::Operator::max);
}

void NodeBarrier::collect(Result& result) { group_detail::gather_result(*world_, result); }

// The other ranks may be inside a collective, where no message could reach them.
void NodeBarrier::abort(const char* what) {
  if (world_->size() == 1) return;
  log_error(tools::format("the measured code threw on rank {} ({}): {}", world_->rank(),
                          world_->host_name(), what));
  get_mpi_library()->abort(1);
}

void TimingOptions::declare(Options& options) {
  options.option("-i,--iterations", samples_, 1, 100000000,
                 "Samples for each figure. Default: until it is known to 1%");
  options.option("-x,--warmup", warm_up_, 0, 100000000, "Samples to discard first");
  options.option("--seconds", seconds_, 0.001, 86400, "The most time to spend on each figure");
}

NodeLoop TimingOptions::loop(double default_seconds, int parts, bool ranks_share_cpus) const {
  constexpr double seconds_for_a_count = 3600;
  UntilPrecise precise{0.01,
                       seconds_.value_or(samples_ ? seconds_for_a_count : default_seconds) / parts};
  precise.min_seconds = precise.budget / 5;
  LoopOptions options;
  options.interrupted = interrupted;
  if (warm_up_) options.warm_up = *warm_up_;
  return NodeLoop{CycleClock{}, NodeBarrier{ranks_share_cpus}, NodeStop{precise, samples_},
                  options};
}

Findings gather_validation_failures(const Findings& local) {
  Findings failures;
  std::ranges::copy_if(local, std::back_inserter(failures), is_validation_failure);
  for (Finding& finding : failures) {
    finding.hosts = {get_world().host_name()};
    finding.message = "On rank " + std::to_string(get_world().rank()) + " of " +
                      get_world().host_name() + ", " + finding.message;
  }
  failures = get_world().concatenate(failures);
  if (failures.size() <= 1) return failures;
  Finding merged = failures.front();
  merged.message += " So it was on " + text::count(failures.size() - 1, "more rank") + '.';
  for (const Finding& finding : failures) merged.hosts.push_back(finding.hosts.front());
  std::ranges::sort(merged.hosts);
  merged.hosts.erase(std::unique(merged.hosts.begin(), merged.hosts.end()), merged.hosts.end());
  return {merged};
}

void NodeBench::declare(Options& options) {
  declare_kernel_options(options);
  placement_.declare(options);
  output_.declare(options);
}

int NodeBench::run() {
  output_.check();
  machine_ = load_rank_machine();
  ranks_on_host_ = get_world().split_by_host()->size();
  catch_interruptions();
  Report report;
  report.layouts = group_detail::gather_layouts(get_world(), machine_);
  {
    Checkpoint checkpoint(output_);
    checkpoint_ = &checkpoint;
    measure(report);
    checkpoint_ = nullptr;
    if (should_stop()) report.findings.push_back(make_interruption_finding());
  }
  const bool has_failure = std::ranges::any_of(report.findings, is_validation_failure);
  const int status = output_.deliver(std::move(report));
  return status_after_interruption(has_failure ? 1 : status);
}

void NodeBench::require_memory(double bytes_per_rank, const std::string& what) const {
  get_world().agree([&] {
    const double needed = bytes_per_rank * ranks_on_host_;
    const double available = available_memory_bytes();
    if (needed <= available) return;
    throw Error(what + " needs " + text::bytes(needed) + " of memory for " +
                text::count(static_cast<std::size_t>(ranks_on_host_), "rank") + ", but only " +
                text::bytes(available) + " is available; give a smaller --size");
  });
}

double NodeBench::get_memory_share_bytes() const {
  return get_world().reduce_min(available_memory_bytes() / 2 / ranks_on_host_);
}

void NodeBench::record(Report& report, Result result, const std::string& label) const {
  const Findings failures = gather_validation_failures(result.findings);
  Findings& findings = result.findings;
  std::erase_if(findings, is_validation_failure);
  findings.insert(findings.end(), failures.begin(), failures.end());
  for (const Finding& finding : findings) {
    // The table shows how wide each interval is; only one too thin to be a 95% one needs a word.
    if (finding.id != catalogue::OutOfTime::id || result.time.confidence < 0.95)
      report.add_new({finding});
  }
  report.placement = result.placement;
  checkpoint_->update([&](Report& saved) {
    saved.measurements.push_back(result);
    saved.measurements.back().name += " (" + label + ')';
    saved.findings = report.findings;
    saved.findings.push_back(make_interruption_finding());
  });
  report.measurements.push_back(std::move(result));
}

}  // namespace pintick::cli
