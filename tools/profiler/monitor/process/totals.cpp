#include "monitor/process/totals.hpp"

#include <algorithm>
#include <set>

#include "pintick/base/text.hpp"
#include "profiles/rows.hpp"

namespace pintick::profiler {

const std::string* intern_region_path(const std::vector<std::string>& path) {
  static std::set<std::string> paths;
  return &*paths.insert(text::valid_utf8(text::join(path, "/"))).first;
}

void PhaseTotals::add(const PhaseTotals& other) {
  cpu += other.cpu;
  in_kernel += other.in_kernel;
  major_faults += other.major_faults;
  for (const auto& [group, times] : other.threads) {
    ThreadTimes& sum = threads[group];
    sum = {times.is_openmp_worker, sum.cpu + times.cpu, sum.queued + times.queued,
           sum.working + times.working, sum.leading + times.leading};
  }
  for (const auto& [key, seconds] : other.samples) samples[key] += seconds;
  repeated_page_faults += other.repeated_page_faults;
  new_page_faults += other.new_page_faults;
  for (const auto& [stack, faults] : other.page_faults) {
    page_faults[stack].count += faults.count;
    page_faults[stack].instant_sum += faults.instant_sum;
  }
  for (const auto& [function, times] : other.pools) {
    PoolTimes& sum = pools[function];
    sum = {times.stack, sum.busy_count + times.busy_count, sum.cpu + times.cpu,
           sum.queued + times.queued};
  }
}

void CallAmount::add(const CallAmount& other) {
  calls += other.calls;
  bytes += other.bytes;
  seconds += other.seconds;
  blocked_seconds += other.blocked_seconds;
}

void RegisterSamples::add(const RegisterSample& sample) {
  constexpr std::size_t max_count = 4096;
  if (offered_count_++ % stride_ != 0) return;
  samples_.push_back(sample);
  if (samples_.size() < max_count) return;
  for (std::size_t i = 0; i < max_count / 2; ++i) samples_[i] = samples_[2 * i];
  samples_.resize(max_count / 2);
  stride_ *= 2;
}

IoTotals& Totals::find_io(const std::string& path, IoOperation operation) {
  // Each process of a script may have other files.
  constexpr std::size_t max_count = 20'000;
  const bool has_room = io.size() < max_count || io.contains({path, operation});
  return io[{has_room ? path : "(other files)", operation}];
}

void Totals::add_parallel_region(CodeAddress site, const ParallelRegion& region) {
  tools::add_row(parallel_regions[site], region);
}

void Totals::add_product(const GemmTotals& product) {
  const auto [known, is_new] = products.emplace(tools::key_of(product.shape), product);
  if (is_new) return;
  GemmTotals& sum = known->second;
  // The sizes that took longest stand for the class.
  GemmShape smaller = product.shape;
  if (smaller.seconds > sum.shape.seconds) std::swap(smaller, sum.shape);
  tools::add_row(sum.shape, smaller);
  sum.bytes += product.bytes;
}

void Totals::add(const Totals& other) {
  // More processes with regions than a rank has threads.
  constexpr std::size_t max_tally_count = 1024;
  for (std::size_t phase = 0; phase < phase_count; ++phase) phases[phase].add(other.phases[phase]);
  for (const auto& [site, region] : other.parallel_regions) add_parallel_region(site, region);
  for (const auto& product : other.products) add_product(product.second);
  for (const auto& [key, totals] : other.io) {
    IoTotals& sum = find_io(key.first, key.second);
    sum.counted.add(totals.counted);
    for (const auto& [stack, amount] : totals.estimated) sum.estimated[stack].add(amount);
  }
  for (const auto& [key, amount] : other.transforms) transforms[key].add(amount);
  for (const RegisterSample& sample : other.registers.get_samples()) registers.add(sample);
  const bool has_room = region_tallies.size() + other.region_tallies.size() <= max_tally_count;
  if (has_room) region_tallies.append_range(other.region_tallies);
  peak_bytes = std::max(peak_bytes, other.peak_bytes);
  largest_team = std::max(largest_team, other.largest_team);
  if (sampling_error == 0) sampling_error = other.sampling_error;
  has_tasks = has_tasks || other.has_tasks;
  is_table_full = is_table_full || other.is_table_full || !has_room;
  are_regions_unreadable = are_regions_unreadable || other.are_regions_unreadable;
}

}  // namespace pintick::profiler
