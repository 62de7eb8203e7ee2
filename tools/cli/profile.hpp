#pragma once

#include <functional>
#include <string>

#include "command.hpp"

namespace pintick::cli {

// The part of `pintick run` that profiles a program: --profile and its options.
class ProfileOptions {
 public:
  void declare(Options& options);
  bool requested() const { return profile_; }
  // Throws Error for options without --profile, or if the profiler is not installed.
  void check() const;
  // Runs `execute` under the profiler, as supervise_program does.
  int supervise(std::size_t word_count, const std::function<int()>& execute) const;

 private:
  bool profile_ = false;
  bool waits_ = false;
  std::string output_;
  std::string format_;
  std::string trace_;
  std::string sampler_;
  std::string signals_;
};

}  // namespace pintick::cli
