#pragma once

#include <functional>
#include <string>
#include <utility>

namespace pintick::profiler {

// Finds out whether every rank of a job has the profiler. It sends no message, since a rank without
// the profiler would take one for the application's.
//
// Each rank puts a file in a directory. Rank 0 records "all" if it finds every file, and any rank
// that times out records "some". Only the first record succeeds and every rank follows it, so the
// ranks agree however late any of them is.
class Rendezvous {
 public:
  // Ranks leave MPI_Init together, to within a fraction of this.
  static constexpr double default_timeout_seconds = 3;

  Rendezvous(std::string directory, int rank, int rank_count,
             double timeout_seconds = default_timeout_seconds)
      : directory_(std::move(directory)),
        rank_(rank),
        rank_count_(rank_count),
        timeout_seconds_(timeout_seconds) {}

  // False if the directory cannot be written.
  bool register_rank() const;

  // Needs register_rank. Calls `while_waiting` between polls of the directory.
  bool wait_for_all_ranks(const std::function<void()>& while_waiting);

  // After "all", call it only once every rank has read that. The last rank removes the directory.
  void leave() const;

 private:
  std::string get_rank_path(int rank) const { return directory_ + '/' + std::to_string(rank); }
  std::string get_own_path() const { return get_rank_path(rank_); }
  std::string get_outcome_path() const { return directory_ + "/outcome"; }

  // Rank 0 looks for every rank, and the others for rank 0. Returns whether it found a new one.
  bool count_arrivals();

  std::string read_outcome() const;

  std::string directory_;
  int rank_;
  int rank_count_;
  double timeout_seconds_;
  int present_count_ = 0;  // The ranks below this have registered.
};

}  // namespace pintick::profiler
