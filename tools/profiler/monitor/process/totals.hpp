#pragma once

#include <array>
#include <compare>
#include <map>
#include <string>
#include <vector>

#include "io_log.hpp"
#include "monitor/code/stack_store.hpp"
#include "pintick/records/profile_parts.hpp"
#include "pintick/region/tally.hpp"

// What has been measured of some processes, in a form that can be added up. Times are in seconds.
namespace pintick::profiler {

// Without MPI the whole run is the main phase.
enum Phase : std::size_t { startup_phase, main_phase, shutdown_phase, phase_count };

// A thread that calls MPI is counted under its task id, and any other in one of these groups.
inline constexpr int ordinary_threads = 0;
inline constexpr int openmp_workers = -1;

struct ThreadTimes {
  bool is_openmp_worker = false;
  double cpu = 0;
  double queued = 0;
  double working = 0;  // In parallel regions.
  double leading = 0;  // The whole time of the teams that it led.
};

enum class Activity { in_user_code, in_kernel, in_io, asleep, blocked_in_io };

inline bool is_on_cpu(Activity activity) { return activity < Activity::asleep; }

struct SampleKey {
  StackId stack;
  int thread_group;
  Activity activity;
  bool is_region_certain;
  const std::string* region;  // From intern_region_path.
  bool is_on_helper;          // A thread that is not the first nor OpenMP's, and does not call MPI.
  IoOperation io_operation{};

  auto operator<=>(const SampleKey&) const = default;
};

// The names joined by slashes, at an address that stays valid.
const std::string* intern_region_path(const std::vector<std::string>& path);

// The threads that were started for one function.
struct PoolTimes {
  StackId stack = StackId::none;  // Of one of them. None for the first threads of processes.
  int busy_count = 0;             // The most that were busy at once.
  double cpu = 0;
  double queued = 0;
};

struct PageFaults {
  double count = 0;
  double instant_sum = 0;
};

struct PhaseTotals {
  double cpu = 0;  // With that of threads and children too short to be seen.
  double in_kernel = 0;
  double major_faults = 0;
  std::map<int, ThreadTimes> threads;
  std::map<SampleKey, double> samples;
  double repeated_page_faults = 0;  // Those that did not raise the peak memory.
  double new_page_faults = 0;
  std::map<StackId, PageFaults> page_faults;
  std::map<CodeAddress, PoolTimes> pools;

  void add(const PhaseTotals& other);
};

struct GemmTotals {
  GemmShape shape;
  double bytes;
};

struct CallAmount {
  double calls = 0;
  double bytes = 0;
  double seconds = 0;
  double blocked_seconds = 0;

  void add(const CallAmount& other);
};

// The calls of one kind on one file.
struct IoTotals {
  CallAmount counted;
  std::map<StackId, CallAmount> estimated;  // From snapshots.
};

struct FftKey {
  FftKind kind;
  Word batch;
  std::array<Word, 3> lengths;
  CodeAddress caller;

  auto operator<=>(const FftKey&) const = default;
};

struct RegisterSample {
  CodeAddress code;
  int pid;
  int task;
  Registers registers;
};

// Every nth sample in the user's code, where n doubles whenever there are too many.
class RegisterSamples {
 public:
  void add(const RegisterSample& sample);
  const std::vector<RegisterSample>& get_samples() const { return samples_; }

 private:
  std::vector<RegisterSample> samples_;
  std::size_t offered_count_ = 0;
  std::size_t stride_ = 1;
};

struct Totals {
  std::array<PhaseTotals, phase_count> phases;
  std::map<CodeAddress, ParallelRegion> parallel_regions;
  std::map<std::string, GemmTotals> products;  // By class of shape, and library.
  std::map<std::pair<std::string, IoOperation>, IoTotals> io;
  std::map<FftKey, CallAmount> transforms;
  RegisterSamples registers;
  std::vector<region_detail::Tally>
      region_tallies;     // One for each process with regions or MPI calls.
  double peak_bytes = 0;  // Of the largest process.
  int largest_team = 0;
  int sampling_error = 0;  // An errno.
  bool has_tasks = false;
  bool is_table_full = false;
  bool are_regions_unreadable = false;

  void add(const Totals& other);
  void add_parallel_region(CodeAddress site, const ParallelRegion& region);
  void add_product(const GemmTotals& product);
  IoTotals& find_io(const std::string& path, IoOperation operation);
};

}  // namespace pintick::profiler
