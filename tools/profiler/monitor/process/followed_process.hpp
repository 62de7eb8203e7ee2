#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "monitor/process/attachment.hpp"
#include "monitor/process/perf_sampler.hpp"
#include "monitor/process/totals.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/os/procfs/shared_memory.hpp"

namespace pintick::profiler {

enum class Sampling { none, perf, signal };

struct FollowedThread {
  std::unique_ptr<PerfSampler> sampler;
  bool has_tried_sampling = false;
  bool has_hung_up = false;
  bool is_openmp_worker = false;
  int group = ordinary_threads;
  double cpu = 0;
  double queued = 0;
  double sampled_cpu = 0;  // Under Sampling::signal, at its last sample.
  std::vector<std::pair<CpuSet, double>> cpu_by_mask;  // In the main phase.

  StackId stack = StackId::none;  // The last that was seen.
  StackId user_stack = StackId::none;
  double user_stack_since = 0;
  double asleep_at_cpu = -1;               // Its CPU time when `stack` was read in its sleep.
  StackId sleeping_stack = StackId::none;  // The last, apart from waits for the monitor.
  double uncharged_sleep = 0;

  std::vector<StackSample> io_samples;  // Not yet added.
  double uncharged_io_cpu = 0;          // Timed in I/O calls, and not yet taken from the samples.

  std::optional<CodeAddress> pool;  // Empty until its stack is known.
  PoolTimes unpooled;
};

// One process whose threads the monitor samples and times.
class FollowedProcess {
 public:
  // `start` is when it began. With `waits_for_exec` it has yet to become the program.
  FollowedProcess(int process_id, FollowedProcess* parent_process, Sampling sampling, double start,
                  bool waits_for_exec = false);

  const int pid;
  FollowedProcess* parent;
  double start_seconds;
  Phase phase = main_phase;
  int pooled_rank_count = 1;  // The ranks whose samples will be added up.
  bool is_launcher = false;
  bool has_called_exit = false;
  std::string directory_at_attach;
  char state = 'R';       // As proc(5) gives it. 'X' once the process has ended.
  double recent_cpu = 0;  // Between the last two scans.

  AddressSpace space;
  std::map<int, FollowedThread> threads;  // Those that were alive at the last scan.
  std::unique_ptr<Attachment> attachment;
  os_detail::SharedMemory memory;
  Totals totals;  // Without what is still in the attachment, and with ended children.

  bool has_ended() const { return state == 'X'; }

  // Takes the samples from the rings. Returns whether a thread has started a task or called exec.
  bool drain();

  // Reads the threads' and the process's times. Returns the ids of its children.
  std::vector<int> scan();

  // Under Sampling::signal. Returns the seconds until the next call is due.
  double sample_by_stopping();

  // Returns whether more shared memory is resident than at the last count.
  bool read_memory();

  // Moves what the attachment holds to `totals`, before the process's next program or its end.
  void release_attachment(bool has_exited);

  // Tells it of the CPU time of a child that has ended, which it will then not count as unseen.
  void note_ended_child(const FollowedProcess& child);

 private:
  struct TeamSeconds {
    double working = 0;
    double leading = 0;
    bool has_ended = false;
  };

  bool is_helper(int task, const FollowedThread& thread) const {
    return task != pid && thread.group == ordinary_threads;
  }
  double get_period_seconds(const FollowedThread& thread) const;
  void start_sampling(int task, FollowedThread& thread, bool starts_at_exec);
  bool drain_thread(int task, FollowedThread& thread);
  void add_samples(int task, FollowedThread& thread, std::vector<StackSample> samples,
                   std::int64_t drained_at);
  void update_role(int task, FollowedThread& thread) const;
  void scan_thread(int task, FollowedThread& thread, double elapsed_seconds);
  void charge_sleep(int task, FollowedThread& thread, double seconds);
  void charge_pool(int task, FollowedThread& thread, double cpu, double queued, bool is_busy);
  void end_thread(int task, FollowedThread& thread);
  void classify_page_faults();
  void scan_teams();
  void scan_process_times();

  Sampling sampling_;
  double last_scan_seconds_;
  os_detail::TaskStat stat_;
  double unclassified_page_faults_ = 0;
  double classified_peak_bytes_ = 0;
  double cpu_ = 0;
  double known_children_cpu_ = 0;
  double unseen_children_cpu_ = 0;
  std::map<CodeAddress, int> busy_counts_;  // By pool, in this scan.
  std::vector<TeamSeconds> team_seconds_;   // By thread record, at the last scan.
};

}  // namespace pintick::profiler
