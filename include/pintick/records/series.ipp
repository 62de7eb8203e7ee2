#pragma once

#include "pintick/records/series.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::records_detail {

PINTICK_INLINE Description merge_description_tags(const Series& series) {
  const Tags tags = series.tags.to_named();
  Description merged = series.description;
  const std::string path = tags.get("path");
  if (merged.bound_by == BoundBy::unknown && path == "memory") merged.bound_by = BoundBy::memory;
  if (merged.path == MessagePath::unknown || (!path.empty() && !merged.path_guessed_from.empty())) {
    merged.path = from_name<MessagePath>(path).value_or(merged.path);
    merged.path_guessed_from = tags.get("guessed_from");
  }
  const bool has_messages =
      merged.path != MessagePath::unknown || merged.bound_by == BoundBy::communication;
  if (has_messages && merged.operation == Operation::local &&
      merged.operation_guessed_from == single_process_guess_source) {
    merged.operation = Operation::unknown;
    merged.operation_guessed_from.clear();
  }
  if (merged.buffers == BufferUse::unknown) {
    merged.buffers = from_name<BufferUse>(tags.get("buffers")).value_or(merged.buffers);
  }
  if (merged.tool.empty()) merged.tool = tags.get("tool");
  return merged;
}

PINTICK_INLINE void set_path(Series& series, MessagePath path, const std::string& guessed_from) {
  series.description.path = path;
  series.description.path_guessed_from = guessed_from;
  series.tags.set("path", name(path));
  series.tags.erase_label("guessed_from");
  if (!guessed_from.empty()) series.tags.set("guessed_from", guessed_from);
}

}  // namespace pintick::records_detail

namespace pintick {

PINTICK_INLINE Description described(const Series& series) {
  Description description = records_detail::merge_description_tags(series);
  description.benchmark = records_detail::get_benchmark_name(series);
  return description;
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
