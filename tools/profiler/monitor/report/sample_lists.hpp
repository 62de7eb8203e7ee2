#pragma once

#include <vector>

#include "monitor/report/rank_threads.hpp"
#include "monitor/report/user_code.hpp"
#include "profiles/rows.hpp"

namespace pintick::profiler {

// A rank's samples with their names, on their way to the lists of its profile.
class RankSamples {
 public:
  RankSamples(const Reading& reading, const RankThreads& threads);

  // Adds the time of the main phase outside MPI calls to the groups of `threads`, by kind of code.
  void add_to_groups(RankThreads& threads) const;

  // Needs the groups split. It scales the samples to the times that clocks have measured, so that
  // every list agrees with the split.
  void add_to_lists(const RankThreads& threads, tools::ProfileLists& lists);

  const UserCode& get_user_code() const { return user_code_; }

  double sum_seconds(bool (*is_included)(const Sample&)) const;

 private:
  bool is_timed_call(const Sample& sample) const;
  void scale(const RankThreads& threads);
  void join_workers();
  void infer_regions();
  void add_functions(tools::ProfileLists& lists) const;
  void add_lines(tools::ProfileLists& lists) const;
  void add_library_calls(tools::ProfileLists& lists) const;

  const Reading& reading_;
  Samples samples_;
  std::map<std::string, double> call_seconds_;  // By the name of the MPI call, without listeners.
  UserCode user_code_;
};

}  // namespace pintick::profiler
