#pragma once

#include <string>

#include "pintick/clock/stopwatch.hpp"

namespace pintick::cli {

// Whether what is written to this descriptor ends on a terminal. isatty cannot tell under a
// launcher, which puts a pipe or a terminal of its own in between.
bool reaches_terminal(int descriptor);

// One line on standard error, if that is a terminal and the run lasts more than a second. Call
// show on one rank only, and outside timed spans. The line is wiped at the end.
class ProgressLine {
 public:
  explicit ProgressLine(std::string title);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // `share` runs from 0 to 1.
  void show(double share, const std::string& step = "");

 private:
  std::string title_;
  bool on_terminal_;
  bool drawn_ = false;
  double next_draw_ = 1;
  Stopwatch<> watch_;
};

}  // namespace pintick::cli
