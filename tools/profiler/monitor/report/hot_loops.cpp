#include "monitor/report/hot_loops.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "monitor/code/machine_code.hpp"

namespace pintick::profiler {
namespace {

using records_detail::HotLoop;

CodeAddress get_function_address(CodeAddress code) {
  return {code.file, code.file->find_function_start(code.address)};
}

// Of the process with the most samples, since each has addresses of its own.
double estimate_loop_footprint(const MachineLoop& loop,
                               const std::vector<const RegisterSample*>& samples) {
  std::map<int, std::size_t> counts;
  for (const RegisterSample* sample : samples) ++counts[sample->pid];
  if (counts.empty()) return 0;
  const int pid =
      std::ranges::max_element(counts, {}, &std::pair<const int, std::size_t>::second)->first;
  std::vector<std::vector<Word>> streams;
  for (const MemoryOperand& stream : loop.streams) {
    std::vector<Word>& addresses = streams.emplace_back();
    for (const RegisterSample* sample : samples) {
      if (sample->pid == pid) addresses.push_back(stream.compute_address(sample->registers));
    }
  }
  return estimate_footprint(streams);
}

}  // namespace

double estimate_footprint(std::span<std::vector<Word>> streams) {
  constexpr std::size_t min_address_count = 32;
  constexpr double cache_line_bytes = 64;
  // Gaps between uniform draws are exponential, and one in 3,000 is this many times their mean.
  constexpr double max_gap_factor = 8;
  std::vector<std::pair<Word, Word>> intervals;
  for (std::vector<Word>& addresses : streams) {
    if (addresses.size() < min_address_count) continue;
    std::ranges::sort(addresses);
    std::vector<Word> gaps;
    for (const auto [low, high] : std::views::pairwise(addresses)) gaps.push_back(high - low);
    // The lower quartile, since the larger gaps may lie between arrays.
    std::ranges::sort(gaps);
    const double mean_gap = static_cast<double>(gaps[gaps.size() / 4]) / -std::log(0.75);
    for (const auto [low, high] : std::views::pairwise(addresses)) {
      if (static_cast<double>(high - low) <= max_gap_factor * std::max(mean_gap, cache_line_bytes))
        intervals.emplace_back(low, high);
    }
  }
  std::ranges::sort(intervals);
  double bytes = 0;
  Word covered = 0;
  for (const auto& [low, high] : intervals) {
    if (high > covered) bytes += static_cast<double>(high - std::max(low, covered));
    covered = std::max(covered, high);
  }
  return bytes;
}

void add_hot_loops(const Reading& reading, const Samples& samples, const UserCode& user_code,
                   int core_count, tools::ProfileLists& lists) {
  // Decoding the other functions would take longer, and change no finding.
  constexpr double min_function_share = 0.002;
  const auto is_in_user_instruction = [&](const Sample& sample) {
    const Function& leaf = sample.get_leaf();
    const CodeKind kind = user_code.get_kind(leaf);
    return sample.activity == Activity::in_user_code && !sample.stack.ends_in_mpi &&
           sample.stack.instruction.file == leaf.file &&
           (kind == CodeKind::program || (kind == CodeKind::other && leaf.file->is_user_code()));
  };
  std::map<CodeAddress, double> function_seconds;
  double total_seconds = 0;
  for (const Sample& sample : samples | std::views::filter(is_in_user_instruction)) {
    function_seconds[get_function_address(sample.stack.instruction)] += sample.seconds;
    total_seconds += sample.seconds;
  }
  const auto is_hot = [&](CodeAddress code) {
    const auto function = function_seconds.find(get_function_address(code));
    return function != function_seconds.end() &&
           function->second >= min_function_share * total_seconds;
  };
  struct LoopSamples {
    double seconds = 0;
    tools::RowSums<records_detail::ChargedTime> lines;
    std::vector<const RegisterSample*> registers;
  };
  std::map<const MachineLoop*, LoopSamples> loops;
  for (const Sample& sample : samples | std::views::filter(is_in_user_instruction)) {
    if (!is_hot(sample.stack.instruction)) continue;
    const records_detail::ChargedTime charge = user_code.make_charge(sample.stack, sample.seconds);
    if (is_unoptimised(sample.stack.instruction)) {
      lists.loops.add({charge.site, records_detail::LoopCode::unoptimised, sample.seconds});
    } else if (const MachineLoop* loop = find_loop(sample.stack.instruction)) {
      loops[loop].seconds += sample.seconds;
      loops[loop].lines.add(charge);
    }
  }
  for (const RegisterSample& sample : reading.totals.registers.get_samples()) {
    if (!is_hot(sample.code) || is_unoptimised(sample.code)) continue;
    if (const auto loop = loops.find(find_loop(sample.code)); loop != loops.end())
      loop->second.registers.push_back(&sample);
  }
  for (const auto& [loop, own] : loops) {
    HotLoop row = loop->description;
    row.site = own.lines.list_longest(1).front().site;
    row.seconds = own.seconds;
    row.footprint_bytes =
        std::min(reading.totals.peak_bytes, estimate_loop_footprint(*loop, own.registers));
    row.cache_bytes = reading.cache.compute_rank_bytes(core_count, reading.local_rank_count);
    lists.loops.add(row);
  }
}

}  // namespace pintick::profiler
