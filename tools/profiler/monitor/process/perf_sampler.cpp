#include "monitor/process/perf_sampler.hpp"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <utility>

namespace pintick::profiler {
namespace {

// The most that a record can hold.
constexpr std::size_t max_stack_bytes = 63 << 10;

std::size_t mapped_bytes = 0;

std::size_t get_page_bytes() { return static_cast<std::size_t>(::getpagesize()); }

// All of a user's rings share 516 KiB for each CPU, and only past that use the process's own limit
// on locked memory. So a large ring is taken only where it cannot leave another rank without one.
std::size_t choose_ring_bytes() {
  constexpr std::size_t large_bytes = 1 << 20;
  constexpr std::size_t max_large_total_bytes = 16 << 20;
  rlimit limit{};
  ::getrlimit(RLIMIT_MEMLOCK, &limit);
  const bool has_room =
      mapped_bytes + large_bytes <= std::min<rlim_t>(limit.rlim_cur / 2, max_large_total_bytes);
  return has_room ? large_bytes : large_bytes / 4;
}

std::uint64_t to_nanoseconds(double seconds) { return static_cast<std::uint64_t>(1e9 * seconds); }

// A core takes at least half a period for this many page faults. An even count would keep hitting
// the same place in a loop over arrays of a round size.
std::uint64_t compute_page_fault_period(double period_seconds) {
  return static_cast<std::uint64_t>(5e5 * period_seconds) + 9;
}

perf_event_attr make_attributes(double period_seconds, std::size_t ring_bytes,
                                bool starts_at_exec) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_CPU_CLOCK;
  attributes.sample_period = to_nanoseconds(period_seconds);
  attributes.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TIME | PERF_SAMPLE_READ |
                           PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  attributes.sample_regs_user = sampled_register_mask;
  attributes.sample_stack_user =
      static_cast<std::uint32_t>(std::min(max_stack_bytes, ring_bytes / 8 - 1024));
  attributes.disabled = attributes.enable_on_exec = starts_at_exec;
  attributes.mmap = attributes.mmap2 = attributes.comm = attributes.comm_exec = attributes.task = 1;
  attributes.exclude_hv = 1;
  attributes.use_clockid = 1;
  attributes.clockid = CLOCK_MONOTONIC;
  attributes.watermark = 1;
  attributes.wakeup_watermark = static_cast<std::uint32_t>(ring_bytes * 3 / 8);
  return attributes;
}

}  // namespace

std::expected<std::unique_ptr<PerfSampler>, int> PerfSampler::open(int task, double period_seconds,
                                                                   bool starts_at_exec) {
  constexpr std::size_t min_ring_bytes = 64 << 10;
  // An ordinary user may sample their own threads only if the kernel's time is left out.
  static bool may_sample_kernel = true;
  for (std::size_t ring_bytes = choose_ring_bytes(); ring_bytes >= min_ring_bytes;) {
    perf_event_attr attributes = make_attributes(period_seconds, ring_bytes, starts_at_exec);
    attributes.exclude_kernel = !may_sample_kernel;
    tools::Descriptor event(
        ::syscall(SYS_perf_event_open, &attributes, task, -1, -1, PERF_FLAG_FD_CLOEXEC));
    if (!event && errno == EACCES && std::exchange(may_sample_kernel, false)) continue;
    if (!event) return std::unexpected(errno);
    void* ring = ::mmap(nullptr, get_page_bytes() + ring_bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
                        event.get(), 0);
    if (ring == MAP_FAILED) {
      ring_bytes /= 2;
      continue;
    }
    std::unique_ptr<PerfSampler> sampler(new PerfSampler);
    sampler->event_ = std::move(event);
    sampler->ring_ = static_cast<perf_event_mmap_page*>(ring);
    sampler->ring_bytes_ = ring_bytes;
    sampler->samples_kernel_ = may_sample_kernel;
    sampler->period_seconds_ = period_seconds;
    mapped_bytes += ring_bytes;
    sampler->add_page_fault_event(task, attributes);
    return sampler;
  }
  return std::unexpected(ENOMEM);
}

void PerfSampler::add_page_fault_event(int task, perf_event_attr attributes) {
  attributes.config = PERF_COUNT_SW_PAGE_FAULTS;
  attributes.sample_period = page_fault_period_ = compute_page_fault_period(period_seconds_);
  attributes.sample_stack_user = std::min(attributes.sample_stack_user, 16U << 10);
  attributes.mmap = attributes.mmap2 = attributes.comm = attributes.comm_exec = attributes.task = 0;
  attributes.exclude_kernel = 1;
  tools::Descriptor event(
      ::syscall(SYS_perf_event_open, &attributes, task, -1, -1, PERF_FLAG_FD_CLOEXEC));
  if (event && ::ioctl(event.get(), PERF_EVENT_IOC_ID, &page_fault_event_id_) == 0 &&
      ::ioctl(event.get(), PERF_EVENT_IOC_SET_OUTPUT, event_.get()) == 0)
    page_fault_event_ = std::move(event);
}

PerfSampler::~PerfSampler() {
  ::munmap(ring_, get_page_bytes() + ring_bytes_);
  mapped_bytes -= ring_bytes_;
}

void PerfSampler::set_period(double seconds) {
  std::uint64_t nanoseconds = to_nanoseconds(seconds);
  if (seconds != period_seconds_ &&
      ::ioctl(event_.get(), PERF_EVENT_IOC_PERIOD, &nanoseconds) == 0) {
    period_seconds_ = seconds;

    has_new_period_ = true;
  }
}

void PerfSampler::copy_from_ring(std::uint64_t position, void* buffer, std::size_t size) const {
  const char* data = reinterpret_cast<const char*>(ring_) + get_page_bytes();
  const std::size_t offset = position % ring_bytes_;
  const std::size_t first_size = std::min(size, ring_bytes_ - offset);
  std::memcpy(buffer, data + offset, first_size);
  std::memcpy(static_cast<char*>(buffer) + first_size, data, size - first_size);
}

void PerfSampler::read_sample(std::uint64_t position, const perf_event_header& header,
                              AddressSpace& space, Drained& drained) {
  struct {
    std::uint64_t event_id;
    std::uint64_t instant;
    std::uint64_t count;  // Of nanoseconds, or of page faults.
    std::uint64_t abi;
    Word registers[std::size(sampled_registers)];
    std::uint64_t
        stack_bytes;  // Reserved, of which the count after them says how many were copied.
  } record{};
  copy_from_ring(position, &record, sizeof record);
  const bool is_page_fault = record.event_id == page_fault_event_id_;
  const bool is_in_kernel =
      (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  StackId stack = StackId::none;
  if (record.abi == PERF_SAMPLE_REGS_ABI_64) {
    static char stack_copy[max_stack_bytes];
    std::uint64_t copied_bytes = 0;
    if (record.stack_bytes != 0)
      copy_from_ring(position + sizeof record + record.stack_bytes, &copied_bytes,
                     sizeof copied_bytes);
    copied_bytes = std::min<std::uint64_t>(copied_bytes, sizeof stack_copy);
    const std::size_t offset = (position + sizeof record) % ring_bytes_;
    const char* bytes = reinterpret_cast<const char*>(ring_) + get_page_bytes() + offset;
    if (offset + copied_bytes > ring_bytes_) {
      copy_from_ring(position + sizeof record, stack_copy, copied_bytes);
      bytes = stack_copy;
    }
    const Registers registers = Registers::from_list(sampled_registers, record.registers);
    const UnwoundStack unwound = unwind_stack(space, registers, {bytes, copied_bytes});
    stack = store_stack(unwound);
    if (!is_page_fault && !is_in_kernel && unwound.frames.front().file->may_be_program())
      drained.registers.emplace_back(unwound.frames.front(), registers);
  }
  if (is_page_fault) {
    // More are those of lost samples, which had other stacks.
    const std::uint64_t count =
        std::min(record.count - std::exchange(last_page_fault_count_, record.count),
                 2 * compute_page_fault_period(period_seconds_));
    drained.page_faults.emplace_back(stack, static_cast<double>(count));
    return;
  }
  const double instant = 1e-9 * static_cast<double>(record.instant);
  double seconds =
      1e-9 * static_cast<double>(record.count - std::exchange(last_nanoseconds_, record.count));
  // Setting the period starts the timer again, which makes one interval longer.
  const double min_gap_seconds =
      (std::exchange(has_new_period_, false) ? 2 : 1.5) * period_seconds_;
  if (std::exchange(has_lost_samples_, false)) {
    seconds = std::min(seconds, 2 * period_seconds_);
  } else if (!samples_kernel_ && seconds > min_gap_seconds) {
    // The timer fired in the kernel meanwhile. That time goes to the frames on both sides of the
    // gap, and has none without an earlier sample.
    drained.samples.push_back({instant - period_seconds_, seconds - period_seconds_,
                               find_common_stack(last_stack_, stack), Activity::in_kernel, true});
    seconds = period_seconds_;
  }
  drained.samples.push_back(
      {instant, seconds, stack, is_in_kernel ? Activity::in_kernel : Activity::in_user_code});
  last_stack_ = stack;
}

void PerfSampler::read_mapping(std::uint64_t position, const perf_event_header& header,
                               AddressSpace& space) const {
  struct {
    std::uint64_t pid_and_task, address, size, offset, device, inode, inode_generation,
        protection_and_flags;
  } record{};
  copy_from_ring(position, &record, sizeof record);
  std::string path(header.size - sizeof header - sizeof record, '\0');
  copy_from_ring(position + sizeof record, path.data(), path.size());
  space.add_mapping({record.address, record.address + record.size, false, record.inode,
                     path.c_str(), true, record.offset});
}

PerfSampler::Drained PerfSampler::drain(AddressSpace& space) {
  Drained drained;
  const std::uint64_t head = __atomic_load_n(&ring_->data_head, __ATOMIC_ACQUIRE);
  for (std::uint64_t tail = ring_->data_tail; tail < head;) {
    perf_event_header header{};
    copy_from_ring(tail, &header, sizeof header);
    const std::uint64_t position = tail + sizeof header;
    if (header.type == PERF_RECORD_SAMPLE) read_sample(position, header, space, drained);
    if (header.type == PERF_RECORD_MMAP2) read_mapping(position, header, space);
    if (header.type == PERF_RECORD_LOST) has_lost_samples_ = true;
    if (header.type == PERF_RECORD_FORK) drained.has_new_task = true;
    if (header.type == PERF_RECORD_COMM && (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
      space.clear();
      drained.has_executed = true;
      last_stack_ = StackId::none;
    }
    tail += std::max<std::uint64_t>(header.size, sizeof header);
    __atomic_store_n(&ring_->data_tail, tail, __ATOMIC_RELEASE);
  }
  adapt_page_fault_period(drained);
  return drained;
}

// Huge pages take as long with a five-hundredth of the faults. So the period shrinks while the
// thread is in the kernel without a sample of them, and grows again when there are many.
void PerfSampler::adapt_page_fault_period(const Drained& drained) {
  constexpr std::uint64_t factor = 4;
  constexpr std::uint64_t min_period = 15;
  constexpr double min_kernel_share = 0.2;
  double seconds = 0;
  double kernel_seconds = 0;
  for (const StackSample& sample : drained.samples) {
    seconds += sample.seconds;
    kernel_seconds += sample.activity == Activity::in_kernel ? sample.seconds : 0;
  }
  std::uint64_t period = page_fault_period_;
  if (drained.page_faults.size() > factor * factor) {
    period = std::min(factor * period + 1, compute_page_fault_period(period_seconds_));
  } else if (drained.page_faults.empty() && kernel_seconds > min_kernel_share * seconds) {
    period = std::max(period / factor | 1, min_period);
  }
  if (period != page_fault_period_ &&
      ::ioctl(page_fault_event_.get(), PERF_EVENT_IOC_PERIOD, &period) == 0)
    page_fault_period_ = period;
}

}  // namespace pintick::profiler
