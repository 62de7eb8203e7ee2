#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>

#include "channel.hpp"
#include "monitor/rank_delivery.hpp"
#include "support/descriptor.hpp"

namespace pintick::profiler {

// Follows a command and its descendants. Each process that starts MPI is a rank, and any other
// counts for its nearest ancestor that is one, or else for the command.
class Monitor {
 public:
  // `receiver` is bound to a MonitorAddress. Without a `supervisor`, process `pid` is running
  // already.
  // With one, it has yet to execute the last `word_count` of its arguments.
  Monitor(int pid, tools::Descriptor receiver, tools::Descriptor supervisor,
          std::size_t word_count);

  // Returns once the command has ended and its reports are delivered.
  void run();

 private:
  struct Rank {
    Rank(FollowedProcess& process, Sampling sampling, bool is_command);

    RankObserver observer;
    tools::Descriptor pidfd;
    std::optional<RankDelivery> delivery;
    bool is_delivered = false;
    bool is_held = false;             // Its process waits for the delivery.
    double last_request_seconds = 0;  // Of a save.
    double death_seconds = 0;
  };

  void wait_for_events(double timeout_seconds);
  void receive_supervisor_messages();
  void receive_segments();
  void serve_requests(FollowedProcess& process);
  void start_rank(FollowedProcess& process);
  void scan_processes();
  void retire_process(FollowedProcess& process);
  void mirror_stop();
  void tend_ranks();
  void end_command(const ExitStatus& status, double instant);

  FollowedProcess& follow_process(int pid, FollowedProcess* parent);
  FollowedProcess* find_process(int pid);
  Rank* find_own_rank(const FollowedProcess& process);
  Rank& find_rank(const FollowedProcess& process);
  Members list_members(const Rank& rank);
  bool is_reported(const Rank& rank) const;

  tools::Descriptor receiver_;
  tools::Descriptor supervisor_;
  int supervisor_pid_ = 0;
  bool is_supervisor_stopped_ = false;
  Sampling sampling_;
  std::list<FollowedProcess> processes_;  // The command first, and parents before their children.
  std::list<Rank> ranks_;                 // The command's first.
  bool has_started_ = false;
  int fatal_signal_ = 0;  // What ends the command if the supervisor is killed.
  bool has_inner_ranks_ = false;
  bool needs_scan_ = false;
  std::set<std::string> used_outputs_;
  double requested_save_seconds_ = 0;  // When to save for a signal that the supervisor got.
};

}  // namespace pintick::profiler
