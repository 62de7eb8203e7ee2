#pragma once

#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>
#include <expected>
#include <memory>
#include <vector>

#include "monitor/process/totals.hpp"
#include "support/descriptor.hpp"

namespace pintick::profiler {

struct StackSample {
  double instant;
  double seconds;  // Of the thread's time.
  StackId stack;
  Activity activity;
  bool is_gap = false;  // Time in the kernel between two samples. Its stack is a guess.
  IoOperation io_operation{};
};

// Samples one thread's stack by its CPU time and by its page faults, with the kernel's perf events.
// The thread is not stopped, and gets no signal.
class PerfSampler {
 public:
  struct Drained {
    std::vector<StackSample> samples;
    std::vector<std::pair<StackId, double>> page_faults;
    std::vector<std::pair<CodeAddress, Registers>> registers;  // Of samples in the user's code.
    bool has_new_task = false;  // The thread has started a thread or a process.
    bool has_executed = false;
  };

  // With `starts_at_exec` it begins when the task next calls exec. Fails with an errno.
  static std::expected<std::unique_ptr<PerfSampler>, int> open(int task, double period_seconds,
                                                               bool starts_at_exec);
  PerfSampler(const PerfSampler&) = delete;
  PerfSampler& operator=(const PerfSampler&) = delete;
  ~PerfSampler();

  // Readable once the ring is half full, and hung up once the thread has ended.
  int get_descriptor() const { return event_.get(); }

  void set_period(double seconds);

  // Unwinds the samples in the ring, and keeps `space` up to date with the thread's mappings.
  Drained drain(AddressSpace& space);

 private:
  PerfSampler() = default;

  void copy_from_ring(std::uint64_t position, void* buffer, std::size_t size) const;
  void read_sample(std::uint64_t position, const perf_event_header& header, AddressSpace& space,
                   Drained& drained);
  void adapt_page_fault_period(const Drained& drained);
  void add_page_fault_event(int task, perf_event_attr attributes);
  void read_mapping(std::uint64_t position, const perf_event_header& header,
                    AddressSpace& space) const;

  tools::Descriptor event_;
  tools::Descriptor page_fault_event_;  // It writes to the same ring.
  std::uint64_t page_fault_event_id_ = 0;
  std::uint64_t page_fault_period_ = 0;
  std::uint64_t last_page_fault_count_ = 0;
  perf_event_mmap_page* ring_ = nullptr;
  std::size_t ring_bytes_ = 0;
  bool samples_kernel_ = false;
  double period_seconds_ = 0;
  std::uint64_t last_nanoseconds_ = 0;  // Of the thread's CPU time.
  StackId last_stack_ = StackId::none;
  bool has_lost_samples_ = false;
  bool has_new_period_ = false;
};

}  // namespace pintick::profiler
