#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/osu_format.hpp"
#include "bench/sweep_request.hpp"
#include "command.hpp"
#include "pintick/kernels/comm/kernel_info.hpp"
#include "pintick/topology/machine.hpp"

namespace pintick::cli {

// Decides which options a communication kernel takes.
enum class KernelKind { pair, multipair, collective, nonblocking, plane_wave };

class SweepFlags {
 public:
  explicit SweepFlags(KernelKind kind) : kind_(kind) {}

  void declare(Options& options);
  // Throws on bad input. With `as_osu`, the defaults are those of one run of an OSU benchmark.
  SweepRequest make_request(const mpi::KernelInfo& kernel, int ranks, const Machine& machine,
                            bool as_osu) const;
  OsuColumns osu_columns() const { return columns_; }

 private:
  bool is_multipair() const { return kind_ == KernelKind::multipair; }
  bool is_paired() const { return kind_ == KernelKind::pair || is_multipair(); }
  std::vector<std::size_t> parse_sizes(const mpi::KernelInfo& kernel) const;
  void choose_ranks(const mpi::KernelInfo& kernel, SweepRequest& request, int ranks,
                    bool as_osu) const;

  KernelKind kind_;
  std::vector<std::string> range_;
  std::vector<std::string> sizes_;
  std::vector<std::string> counts_;
  std::vector<std::string> pair_;
  std::string sweep_;
  std::string reduction_;
  std::string buffers_ = "reused";
  std::optional<int> iterations_;
  std::optional<int> warmup_;
  std::optional<int> window_;
  std::optional<int> test_calls_;
  std::optional<double> seconds_;
  bool no_refine_ = false;
  bool arrivals_ = false;
  OsuColumns columns_;
};

}  // namespace pintick::cli
