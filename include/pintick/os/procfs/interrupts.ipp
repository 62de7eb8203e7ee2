#pragma once

#include <algorithm>

#include "pintick/base/parse.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/procfs/interrupts.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE InterruptTable::InterruptTable(const std::string& table) {
  for (const std::string& line : text::split(table, '\n')) {
    std::vector<std::string> tokens = text::split(line, ' ');
    std::erase(tokens, "");
    if (cpus_.empty()) {
      cpus_ = tokens;
    } else if (tokens.size() > cpus_.size() + 1) {  // Rows such as ERR have one count and no name.
      add_source(tokens);
    }
  }
}

PINTICK_INLINE void InterruptTable::count_since(const InterruptTable& earlier,
                                                CoreNoise& noise) const {
  const auto found = std::ranges::find(cpus_, "CPU" + std::to_string(noise.cpu));
  if (found == cpus_.end() || cpus_ != earlier.cpus_) return;
  const auto column = static_cast<std::size_t>(found - cpus_.begin());
  double max_count = 0;
  for (std::size_t row = 0; row < sources_.size(); ++row) {
    const Source& source = sources_[row];
    const Source* const before = earlier.find(source.id, row);
    const double count = source.counts[column] - (before ? before->counts[column] : 0);
    if (count <= 0) continue;  // Also where a counter has wrapped.
    noise.interrupts += count;
    if (source.is_device) noise.device_interrupts += count;
    if (count > max_count) noise.main_interrupt = source.name;
    max_count = std::max(max_count, count);
  }
}

PINTICK_INLINE void InterruptTable::add_source(const std::vector<std::string>& tokens) {
  const bool numbered = tokens.front().find_first_not_of("0123456789:") == std::string::npos;
  // ARM numbers its timer like a device.
  Source source{tokens.front(), numbered && !tokens.back().ends_with("timer")};
  for (std::size_t i = 1; i <= cpus_.size(); ++i) {
    source.counts.push_back(base_detail::parse_leading_double(tokens[i]));
  }
  // A numbered row ends with its driver's name, after that of the interrupt controller.
  const auto name =
      numbered ? tokens.end() - 1 : tokens.begin() + 1 + static_cast<long>(cpus_.size());
  source.name = text::join({name, tokens.end()}, " ");
  sources_.push_back(source);
}

PINTICK_INLINE const InterruptTable::Source* InterruptTable::find(const std::string& id,
                                                                  std::size_t likely_row) const {
  if (likely_row < sources_.size() && sources_[likely_row].id == id) return &sources_[likely_row];
  for (const Source& source : sources_) {
    if (source.id == id) return &source;
  }
  return nullptr;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
