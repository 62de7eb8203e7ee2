#pragma once

#include <optional>

#include "pintick/records/open_record.hpp"

namespace pintick::records_detail {

// docs/json.md defines each of these.
struct RankValues {
  std::optional<double> available_bytes{};
  std::optional<double> major_faults{};
  std::optional<double> run_queue_seconds{};
  std::optional<double> throttled_seconds{};

  // Only the profiler measures the rest.
  std::optional<double> private_bytes{};
  std::optional<double> shared_bytes{};
  std::optional<double> shared_segment{};
  std::optional<double> file_bytes{};
  std::optional<double> stolen_seconds{};
  std::optional<double> cores{};
  std::optional<double> threads{};
  std::optional<double> serial_seconds{};
  std::optional<double> useful_seconds{};
  std::optional<double> mpi_calls{};
  std::optional<double> listener_seconds{};
  std::optional<double> sent_bytes{};
  std::optional<double> collective_bytes{};
  std::optional<double> volume_bytes{};
  std::optional<double> tcp_bytes{};
  std::optional<double> startup_seconds{};
  std::optional<double> shutdown_seconds{};
  std::optional<double> startup_queue_seconds{};
  std::optional<double> io_seconds{};
  std::optional<double> lock_seconds{};
  std::optional<double> page_fault_seconds{};
  std::optional<double> repeated_fault_share{};
  std::optional<double> growth_bytes_per_second{};
  std::optional<double> address_space_left_bytes{};
  std::optional<double> cpus_busy_seconds{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("available_bytes", self.available_bytes);
    visit("major_faults", self.major_faults);
    visit("run_queue_seconds", self.run_queue_seconds);
    visit("throttled_seconds", self.throttled_seconds);
    visit("private_bytes", self.private_bytes);
    visit("shared_bytes", self.shared_bytes);
    visit("shared_segment", self.shared_segment);
    visit("file_bytes", self.file_bytes);
    visit("stolen_seconds", self.stolen_seconds);
    visit("cores", self.cores);
    visit("threads", self.threads);
    visit("serial_seconds", self.serial_seconds);
    visit("useful_seconds", self.useful_seconds);
    visit("mpi_calls", self.mpi_calls);
    visit("listener_seconds", self.listener_seconds);
    visit("sent_bytes", self.sent_bytes);
    visit("collective_bytes", self.collective_bytes);
    visit("volume_bytes", self.volume_bytes);
    visit("tcp_bytes", self.tcp_bytes);
    visit("startup_seconds", self.startup_seconds);
    visit("shutdown_seconds", self.shutdown_seconds);
    visit("startup_queue_seconds", self.startup_queue_seconds);
    visit("io_seconds", self.io_seconds);
    visit("lock_seconds", self.lock_seconds);
    visit("page_fault_seconds", self.page_fault_seconds);
    visit("repeated_fault_share", self.repeated_fault_share);
    visit("growth_bytes_per_second", self.growth_bytes_per_second);
    visit("address_space_left_bytes", self.address_space_left_bytes);
    visit("cpus_busy_seconds", self.cpus_busy_seconds);
  }
};

using RankMetrics = OpenRecord<RankValues, double>;

// Disjoint parts of the time of all cores.
struct TimeParts {
  std::optional<double> program_seconds{};
  std::optional<double> blas_seconds{};
  std::optional<double> fft_seconds{};
  std::optional<double> other_seconds{};
  std::optional<double> io_seconds{};
  std::optional<double> lock_seconds{};
  std::optional<double> unsampled_seconds{};
  std::optional<double> transfer_seconds{};
  std::optional<double> waiting_seconds{};
  std::optional<double> unsplit_seconds{};
  std::optional<double> openmp_idle_seconds{};
  std::optional<double> off_cpu_seconds{};
  std::optional<double> startup_seconds{};
  std::optional<double> shutdown_seconds{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("program_seconds", self.program_seconds);
    visit("blas_seconds", self.blas_seconds);
    visit("fft_seconds", self.fft_seconds);
    visit("other_seconds", self.other_seconds);
    visit("io_seconds", self.io_seconds);
    visit("lock_seconds", self.lock_seconds);
    visit("unsampled_seconds", self.unsampled_seconds);
    visit("transfer_seconds", self.transfer_seconds);
    visit("waiting_seconds", self.waiting_seconds);
    visit("unsplit_seconds", self.unsplit_seconds);
    visit("openmp_idle_seconds", self.openmp_idle_seconds);
    visit("off_cpu_seconds", self.off_cpu_seconds);
    visit("startup_seconds", self.startup_seconds);
    visit("shutdown_seconds", self.shutdown_seconds);
  }
};

using TimeSplit = OpenRecord<TimeParts, double>;

struct SplitPart {
  // nvcc rewrites a declaration without the alias into one that g++ warns of.
  using Member = std::optional<double> TimeParts::*;
  Member member;
  const char* label;
};

inline constexpr SplitPart split_parts[] = {
    {&TimeParts::program_seconds, "the program"},
    {&TimeParts::blas_seconds, "BLAS and LAPACK"},
    {&TimeParts::fft_seconds, "FFT"},
    {&TimeParts::other_seconds, "other libraries"},
    {&TimeParts::io_seconds, "I/O"},
    {&TimeParts::lock_seconds, "contended locks"},
    {&TimeParts::unsampled_seconds, "outside MPI, not sampled"},
    {&TimeParts::transfer_seconds, "MPI transfer"},
    {&TimeParts::waiting_seconds, "waiting for ranks"},
    {&TimeParts::unsplit_seconds, "MPI, not split"},
    {&TimeParts::openmp_idle_seconds, "idle in OpenMP"},
    {&TimeParts::off_cpu_seconds, "off the CPU"},
    {&TimeParts::startup_seconds, "start-up"},
    {&TimeParts::shutdown_seconds, "shutdown"}};

}  // namespace pintick::records_detail
