#include <doctest/doctest.h>

#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/placement.hpp"
#include "pintick/catalogue/regions.hpp"
#include "profiles/causes.hpp"
#include "profiles/rules/fft_size.hpp"

using namespace pintick;

namespace {

// 64 ranks for 10 s, of which rank 0 is late by 5 s and writes small records for `io_seconds`.
Report make_late_writer(double io_seconds) {
  Report job;
  Profile& profile = job.profile.emplace();
  profile.run.seconds = {10, 10, 10};
  profile.split.program_seconds = 640;
  profile.efficiency.parallel = profile.efficiency.load_balance = 0.5;
  for (int rank = 0; rank < 64; ++rank) profile.ranks.push_back({rank, "node", 10});
  profile.ranks[0].metrics.io_seconds = io_seconds;
  profile.io_calls = {{"/out", "write", {"save"}, 1'000'000, 1e7, io_seconds}};
  job.findings = {catalogue::Imbalance::warning("", "", "", {"node"})};
  job.findings[0].lost_share = 0.5;
  return job;
}

std::string list_cause_ids(Report job) {
  tools::add_causes(job);
  std::vector<std::string> ids;
  for (const Finding& finding : job.findings) ids.push_back(finding.id);
  return text::join(ids, " ");
}

}  // namespace

TEST_CASE("a cause replaces an imbalance only if it explains most of it") {
  CHECK(list_cause_ids(make_late_writer(4)) == "small-io");
  CHECK(list_cause_ids(make_late_writer(1.5)) == "imbalance small-io");
  CHECK(list_cause_ids(make_late_writer(0.01)) == "imbalance");

  Report job = make_late_writer(4);
  job.profile->run.busiest_rank = 7;
  CHECK(list_cause_ids(job) == "imbalance small-io");
}

TEST_CASE("a low efficiency has a finding, or the statement that none was found") {
  Report job = make_late_writer(0);
  job.findings.clear();
  CHECK(list_cause_ids(job) == "cause-not-found");
  job.profile->efficiency.parallel = 0.85;
  CHECK(list_cause_ids(job).empty());
}

TEST_CASE("competing pools replace only the findings that no binding would clear") {
  const auto list_ids = [](const char* pool, const Finding& placement, double foreign_seconds = 0) {
    Report job;
    Profile& profile = job.profile.emplace();
    profile.run.seconds = {10, 10, 10};
    profile.split.program_seconds = 20;
    profile.ranks = {{0, "node", 10}};
    profile.ranks[0].thread_pools = {{"(main)", 1, 7, 3}, {pool, 2, 13, 7}};
    profile.ranks[0].metrics.cpus_busy_seconds = 20 + foreign_seconds;
    job.placement = {{0, 0, "node", {0, 1}}};
    job.findings = {catalogue::Disturbed::warning(), placement};
    return list_cause_ids(job);
  };
  const Finding oversubscribed = catalogue::Oversubscribed::warning();
  CHECK(list_ids("libopenblas.so.0", oversubscribed) == "competing-pools");
  CHECK(list_ids("libopenblas.so.0", oversubscribed, 10) == "disturbed oversubscribed");
  CHECK(list_ids("libgomp.so.1", oversubscribed) == "oversubscribed");
  CHECK(list_ids("run_worker", catalogue::ThreadsStacked::warning()) ==
        "threads-stacked competing-pools");
}

TEST_CASE("a wait for a CPU is no warning if the monitor explains most of it") {
  for (const double monitor_seconds : {0.1, 0.8}) {
    Report job = make_late_writer(0);
    job.profile->ranks[3].metrics.run_queue_seconds = 1;
    job.profile->ranks[3].metrics.set(tools::monitor_metric, monitor_seconds);
    job.findings.push_back(catalogue::Disturbed::warning());
    tools::add_causes(job);
    CHECK(job.findings.back().severity ==
          (monitor_seconds > 0.5 ? Severity::note : Severity::warning));
  }
}

TEST_CASE("the next smooth length is the least one") {
  std::int64_t expected = 0;
  for (std::int64_t length = 5000; length > 1; --length) {
    if (rules_detail::find_largest_prime_factor(length) <= 7) expected = length;
    REQUIRE(rules_detail::find_smooth_length(length) == expected);
  }
  CHECK(rules_detail::find_largest_prime_factor(16087) == 16087);
  CHECK(rules_detail::find_largest_prime_factor(std::int64_t{17} * 17 * 64) == 17);
}
