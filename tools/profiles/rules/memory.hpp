#pragma once

#include "profiles/rules/efficiency.hpp"
#include "profiles/rules/evidence.hpp"

namespace pintick::rules_detail {

// FFTW allocates a buffer in each transform of a length with a large prime factor.
inline bool is_in_fftw(const records_detail::ChargedTime& faults) {
  return faults.callee.contains("fftw");
}

inline Findings diagnose_page_faults(const Profile& profile) {
  using catalogue::PageFaults;
  const RankProfile& rank =
      find_highest_rank(profile, &records_detail::RankValues::page_fault_seconds);
  const double seconds = rank.metrics.page_fault_seconds.value_or(0);
  const double share = seconds / std::max(profile.run.seconds.max, rank.cpu_seconds.value_or(0));
  const double repeated_share = rank.metrics.repeated_fault_share.value_or(0);
  if (profile.page_faults.empty() || repeated_share < PageFaults::repeated_share ||
      !is_significant<PageFaults>(share, seconds))
    return {};
  const records_detail::ChargedTime& worst = profile.page_faults.front();
  return raise_cause<PageFaults>(
      share,
      tools::format("Page faults take {} of the run{}, most of all in {}, with {:.0f}. The peak "
                    "memory does not grow with {} of them.",
                    text::percent(share), describe_rank(rank, profile),
                    report_detail::format_charge(worst, profile), worst.count,
                    text::percent(repeated_share)),
      std::string(is_in_fftw(worst) ? "Use transform lengths with small prime factors."
                                    : "Allocate that array once and reuse it.") +
          " Without a change to the code, let glibc keep freed memory: `export MALLOC_MMAP_MAX_=0 "
          "MALLOC_TRIM_THRESHOLD_=17179869184`.",
      "A large array is freed and allocated again and again, and the kernel clears its pages each "
      "time.");
}

inline Findings diagnose_memory_growth(const Profile& profile) {
  using catalogue::MemoryGrowth;
  constexpr RankMetric growth = &records_detail::RankValues::growth_bytes_per_second;
  const RankProfile& rank = find_highest_rank(profile, growth);
  const double rate = get_metric(rank, growth);
  const double seconds = get_main_phase_seconds(rank);
  if (seconds < MemoryGrowth::min_seconds ||
      rate * seconds < std::max(MemoryGrowth::min_bytes, MemoryGrowth::min_share * rank.peak_bytes))
    return {};
  double host_rate = 0;
  for (const RankProfile& other : profile.ranks)
    host_rate += other.host == rank.host ? get_metric(other, growth) : 0;
  const double available_bytes = rank.metrics.available_bytes.value_or(0);
  double seconds_left = available_bytes / host_rate;
  std::string limit =
      tools::format("the {} that the job has left on {}", text::bytes(available_bytes), rank.host);
  if (const auto& bytes = rank.metrics.address_space_left_bytes;
      bytes && *bytes / rate < seconds_left) {
    seconds_left = *bytes / rate;
    limit = tools::format("the {} that its ulimit leaves", text::bytes(*bytes));
  }
  const std::string time_left = seconds_left < 120 ? text::seconds(seconds_left)
                                : seconds_left < 7200
                                    ? tools::format("{:.0f} minutes", seconds_left / 60)
                                    : tools::format("{:.0f} hours", seconds_left / 3600);
  std::string cause = "A leak, or a container that keeps every step's data.";
  if (rank.growth_site)
    cause +=
        " Most new pages are first written in " + describe_site(*rank.growth_site, profile) + '.';
  const bool is_established = seconds >= (rank.growth_site ? MemoryGrowth::one_site_seconds
                                                           : MemoryGrowth::any_site_seconds);
  if (!is_established) cause += " The run is too short to rule out a setup that ends.";
  return {MemoryGrowth::warning_if(
      is_established && seconds_left < MemoryGrowth::warning_seconds,
      tools::format("The memory of rank {} grows steadily, by {} a second to {}. At that rate it "
                    "uses up {} in another {}.",
                    rank.rank, text::bytes(rate), text::bytes(rank.peak_bytes), limit, time_left),
      "Free what each step allocates. `-fsanitize=leak` lists the allocations that are lost.",
      cause, {rank.host})};
}

}  // namespace pintick::rules_detail
