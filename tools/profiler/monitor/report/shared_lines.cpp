#include "monitor/report/shared_lines.hpp"

#include <map>
#include <set>

#include "monitor/code/machine_code.hpp"
#include "profiles/rows.hpp"

namespace pintick::profiler {
namespace {

// The pseudo-function of each instruction that is contended.
std::map<CodeAddress, const char*> find_contended_atomics(
    const std::vector<RegisterSample>& samples) {
  // Decoding the other instructions' functions would take longer, and change no finding.
  constexpr std::size_t min_percent = 2;
  constexpr Word line_bytes = 64;
  std::map<CodeAddress, std::size_t> sample_counts;
  for (const RegisterSample& sample : samples) ++sample_counts[sample.code];
  std::vector<std::pair<const RegisterSample*, Word>> accesses;
  std::map<std::pair<int, Word>, std::set<int>> tasks_by_word;
  std::map<std::pair<int, Word>, std::set<int>> tasks_by_line;
  for (const RegisterSample& sample : samples) {
    const bool is_hot = 100 * sample_counts[sample.code] >= min_percent * samples.size();
    const MemoryOperand* operand = is_hot ? find_atomic_operand(sample.code) : nullptr;
    if (operand == nullptr) continue;
    const Word address = operand->compute_address(sample.registers);
    accesses.emplace_back(&sample, address);
    tasks_by_word[{sample.pid, address}].insert(sample.task);
    tasks_by_line[{sample.pid, address / line_bytes}].insert(sample.task);
  }
  std::map<CodeAddress, std::size_t> shared_line_counts;
  std::map<CodeAddress, std::size_t> shared_word_counts;
  for (const auto& [sample, address] : accesses) {
    shared_line_counts[sample->code] +=
        tasks_by_line[{sample->pid, address / line_bytes}].size() > 1 ? 1 : 0;
    shared_word_counts[sample->code] += tasks_by_word[{sample->pid, address}].size() > 1 ? 1 : 0;
  }
  std::map<CodeAddress, const char*> contended;
  for (const auto& [code, count] : shared_line_counts) {
    if (2 * count > sample_counts[code])
      contended[code] =
          shared_word_counts[code] > 0 ? tools::shared_atomic_name : tools::false_sharing_name;
  }
  return contended;
}

}  // namespace

void mark_contended_atomics(const Reading& reading, Samples& samples) {
  if (reading.count_busy_threads() < 2) return;
  const auto contended = find_contended_atomics(reading.totals.registers.get_samples());
  for (Sample& sample : samples) {
    const auto atomic = contended.find(sample.stack.instruction);
    if (atomic == contended.end() || sample.phase != main_phase ||
        sample.activity != Activity::in_user_code || sample.stack.ends_in_mpi)
      continue;
    sample.is_contended_lock = true;
    sample.stack.frames.push_back({get_pseudo_function(atomic->second, "(atomic instructions)")});
  }
}

}  // namespace pintick::profiler
