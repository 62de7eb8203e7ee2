#pragma once

#include <deque>
#include <vector>

#include "pintick/records/report.hpp"

namespace pintick::tools {

// The launches that some profiles describe. After an abort each rank saves a file of its own, and
// those of one job make one launch, joined over the ranks.
class Launches {
 public:
  // `profiles` must outlive it.
  explicit Launches(const std::vector<Report>& profiles);
  Launches(const Launches&) = delete;
  Launches& operator=(const Launches&) = delete;

  // In the order of their first files.
  const std::vector<const Report*>& all() const { return all_; }

 private:
  std::deque<Report> merged_;
  std::vector<const Report*> all_;
};

}  // namespace pintick::tools
