#include "monitor/report/user_code.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <string_view>

#include "monitor/code/code_kinds.hpp"
#include "pintick/base/text.hpp"

namespace pintick::profiler {
namespace {

// The compiler's and the system's own.
bool is_in_system_header(const SourceFrame& frame) {
  const std::string_view file = frame.source_file != nullptr ? frame.source_file : "";
  return (file.starts_with("/usr/") && file.contains("/include/")) ||
         file.contains("/include/c++/") || file.contains("/lib/gcc/") ||
         file.contains("/lib/clang/");
}

}  // namespace

// LAMMPS and GROMACS keep their code in a library, which a few lines of main call.
UserCode::UserCode(const Samples& samples) {
  constexpr double driver_share = 0.05;
  std::map<const CodeFile*, double> seconds;
  double longest = 0;
  for (const Sample& sample : samples) {
    if (!is_on_cpu(sample.activity)) continue;
    const CodeFile* file = sample.get_leaf().file;
    seconds[file] += sample.seconds;
    if (file->kind == CodeKind::program) longest += sample.seconds / driver_share;
  }
  for (const auto& [file, time] : seconds) {
    if (time <= longest || file->kind != CodeKind::other || file->is_runtime) continue;
    driven_library_ = file;
    longest = time;
  }
}

CodeKind UserCode::get_kind(const Function& function) const {
  return function.file == driven_library_ ? kind_of_function(function.name, CodeKind::program)
                                          : function.kind;
}

bool UserCode::is_user_function(const Function& function) const {
  const bool is_in_user_file = function.file == driven_library_ || function.file->is_user_code();
  return is_in_user_file &&
         (function.kind == CodeKind::program || function.kind == CodeKind::other) &&
         !function.name.starts_with("std::") && !function.name.starts_with("__gnu_cxx::") &&
         !function.name.starts_with("__gthread_");
}

bool UserCode::is_user_frame(const SourceFrame& frame) const {
  return is_user_function(*frame.function) && !is_in_system_header(frame);
}

const SourceFrame* UserCode::find_user_line(const std::vector<SourceFrame>& frames) const {
  for (const SourceFrame& frame : std::views::reverse(frames)) {
    if (frame.source_file != nullptr && frame.line > 0 && is_user_frame(frame)) return &frame;
  }
  return nullptr;
}

records_detail::ChargedTime UserCode::make_charge(const NamedStack& stack, double seconds) const {
  const std::span frames(stack.frames.data(), stack.frames.size() - (stack.ends_in_mpi ? 1 : 0));
  std::size_t index = 0;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (is_user_frame(frames[i])) index = i;
  }
  const SourceFrame& site = stack.frames[index];
  // Inlined code of the standard library is part of its caller's own.
  const auto callee = std::ranges::find_if(
      stack.frames | std::views::drop(index + 1),
      [&](const SourceFrame& frame) { return frame.function->file != site.function->file; });
  const Function* called = stack.ends_in_mpi && !frames.empty() ? stack.frames.back().function
                           : callee != stack.frames.end()       ? callee->function
                                                                : nullptr;
  const bool has_line = site.source_file != nullptr && site.line > 0;
  return {called != nullptr ? called->name : "",
          {site.function->name, has_line ? text::printable(site.source_file) : "",
           has_line ? site.line : 0},
          seconds};
}

}  // namespace pintick::profiler
