#pragma once

#include <cerrno>
#include <cstring>
#include <string>

#include "monitor/report/reading.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "support/catalogue/profile.hpp"

// Says what a process could not measure.
namespace pintick::profiler {

inline Finding describe_sampling_refusal(const Reading& reading) {
  const int error = reading.totals.sampling_error;
  const std::string level =
      text::trim(base_detail::read_file("/proc/sys/kernel/perf_event_paranoid"));
  const bool is_perf = reading.sampling == Sampling::perf;
  return catalogue::ProfileIncomplete::note(
      "The kernel of " + reading.host + " refused sampling (" + std::strerror(error) +
          "), so some or all of the time outside MPI has no stacks and is not split by library.",
      is_perf ? "Add `--sampler signal`, unless the program cannot stand interrupted system calls."
              : "Run it outside a debugger, with kernel.yama.ptrace_scope at 1 or less.",
      error == ENOMEM ? "The limit on locked memory is too low for this many threads."
      : is_perf && std::strtol(level.c_str(), nullptr, 10) > 2
          ? "kernel.perf_event_paranoid is " + level + ", and sampling needs 2 or less."
          : "A container or a security policy forbids it.",
      {reading.host});
}

// `unsampled` is the CPU time outside MPI that no sample accounts for.
inline Findings diagnose_gaps(const Reading& reading, double unsampled) {
  using catalogue::ProfileIncomplete;
  const std::string& host = reading.host;
  Findings gaps;
  if (reading.totals.sampling_error != 0) {
    gaps.push_back(describe_sampling_refusal(reading));
  } else if (reading.sampling != Sampling::none &&
             unsampled > ProfileIncomplete::unsampled_share * reading.get_main_phase().cpu &&
             unsampled > ProfileIncomplete::unsampled_seconds) {
    gaps.push_back(ProfileIncomplete::note(
        "Much of the CPU time has no samples, and so is not split by library.",
        "Keep threads and processes for longer, as a pool does, or use `perf record`.",
        "Probably they end within the 50 ms that the profiler takes to find them.", {host}));
  }
  if (reading.mpi_state != nullptr && !reading.is_mpi_timed()) {
    const MpiRefusal& refusal = reading.mpi_state->refusal;
    gaps.push_back(ProfileIncomplete::note(
        "MPI calls were not timed, so their time counts as other libraries'.",
        text::printable(refusal.remedy), text::printable(refusal.cause), {host}));
  }
  if (reading.totals.are_regions_unreadable) {
    gaps.push_back(ProfileIncomplete::note(
        "The kernel refused access to the program's memory, so its own regions are missing or old.",
        "Run it without the profiler for its regions, or with kernel.yama.ptrace_scope at 1 or "
        "less.",
        "", {host}));
  }
  if (reading.totals.is_table_full) {
    gaps.push_back(ProfileIncomplete::note(
        "A table was full, so the lists lack some callers, peers, shapes or threads.",
        "Profile a shorter run, or one with fewer regions.", "", {host}));
  }
  return gaps;
}

}  // namespace pintick::profiler
