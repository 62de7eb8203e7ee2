#pragma once

#include <compare>
#include <string>

#include "monitor/report/sample.hpp"
#include "pintick/records/causes.hpp"

namespace pintick::profiler {

// Tells the user's functions from those of the libraries that work for them.
class UserCode {
 public:
  UserCode() = default;
  explicit UserCode(const Samples& samples);

  CodeKind get_kind(const Function& function) const;
  CodeKind get_kind(const CodeFile& file) const {
    return &file == driven_library_ ? CodeKind::program : file.kind;
  }
  bool is_user_function(const Function& function) const;

  // Unlike an inlined function of the standard library.
  bool is_user_frame(const SourceFrame& frame) const;

  // The innermost frame that is the user's and has a line, outside the system's headers, or null.
  const SourceFrame* find_user_line(const std::vector<SourceFrame>& frames) const;

  // Where the user's code is on `stack`, and what it called there. Without a function of the
  // user's, the outermost stands in.
  records_detail::ChargedTime make_charge(const NamedStack& stack, double seconds) const;

 private:
  const CodeFile* driven_library_ = nullptr;
};

}  // namespace pintick::profiler
