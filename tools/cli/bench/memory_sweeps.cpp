// bench copy and bench memory-latency: one thread of each rank, over sizes from L1 to memory.

#include <algorithm>
#include <optional>

#include "bench/node_bench.hpp"
#include "bench/size_range.hpp"
#include "pintick/kernels/node/copy.hpp"
#include "pintick/kernels/node/pointer_chase.hpp"
#include "pintick/measure/sweep.hpp"
#include "pintick/os/affinity/thread_pin.hpp"
#include "progress.hpp"

namespace pintick::cli {
namespace {

class MemorySweep : public NodeBench {
 protected:
  // The kernel touches `buffers` times each size.
  MemorySweep(Series series, int buffers) : series_(std::move(series)), buffers_(buffers) {}

  virtual Point measure_at(std::size_t bytes, Report& report) = 0;

  NodeLoop loop(std::size_t bytes) const {
    return timing_.loop(std::max(0.1, 4e-9 * static_cast<double>(bytes)));
  }

 private:
  void declare_kernel_options(Options& options) override {
    options.option("-m,--message-size", range_,
                   "[MIN:]MAX bytes, in doublings, as in 4K:64M. Default: up to 4 times the cache");
    options.option("--size", size_, "One size only");
    timing_.declare(options);
  }

  void measure(Report& report) override {
    const std::vector<std::size_t> all = sizes();
    const auto max_bytes = static_cast<double>(all.back());
    require_memory(buffers_ * max_bytes, series_.name + " of " + text::bytes(max_bytes));
    PlacementOptions::Choice choice;
    get_world().agree([&] {
      choice = placement().choice();
      if (choice.threads > 1) {
        throw Error(series_.name +
                    " runs one thread a rank; start more ranks, or use bench stream");
      }
    });
    const Plan plan = placement().plan_world(machine(), {choice.policy, 1});
    report.add(plan.findings);
    std::optional<ThreadPin> pin;
    get_world().agree([&] { pin.emplace(plan, 0); });

    ProgressLine progress(series_.name);
    for (std::size_t i = 0; i < all.size() && !should_stop(); ++i) {
      if (is_first_rank()) {
        progress.show(static_cast<double>(i) / static_cast<double>(all.size()),
                      text::bytes(static_cast<double>(all[i])));
      }
      series_.points.push_back(measure_at(all[i], report));
      series_.points.back().label = get_cache_level(static_cast<std::size_t>(buffers_) * all[i]);
    }
    series_.description = describe_node_kernel(series_.name, BoundBy::memory);
    series_.tags = {{"path", "memory"}, {"ranks", std::to_string(ranks())}};
    report.about.title =
        "One thread a rank. Each row names the smallest cache that could hold the data.";
    report.series.push_back(series_);
  }

  std::vector<std::size_t> sizes() const {
    const Caches& caches = machine().caches;
    const auto cache = static_cast<double>(std::max(caches.l2_bytes, caches.l3_bytes));
    const double past_cache = get_world().reduce_max(std::max(4 * cache, 0x1p26));
    const auto default_max_bytes =
        static_cast<std::size_t>(std::min(past_cache, get_memory_share_bytes() / buffers_));
    std::vector<std::size_t> all;
    get_world().agree([&] {
      if (!size_.empty() && !range_.empty()) throw Error("give --size or -m, not both");
      if (!size_.empty()) {
        all = {text::parse_bytes(size_)};
      } else {
        all = range_.empty() ? doublings(1024, default_max_bytes)
                             : parse_size_range(range_, 1024, default_max_bytes);
      }
      if (all.back() == 0) throw Error("a size of 0 has nothing to measure; give 1K or more");
    });
    return all;
  }

  std::string get_cache_level(std::size_t bytes) const {
    const Caches& caches = machine().caches;
    if (caches.l1_bytes == 0) return "";
    if (bytes <= caches.l1_bytes) return "L1";
    if (bytes <= caches.l2_bytes) return "L2";
    return bytes <= caches.l3_bytes ? "L3" : "memory";
  }

  Series series_;
  int buffers_;
  std::string range_;
  std::string size_;
  TimingOptions timing_;
};

class CopySweep : public MemorySweep {
 public:
  CopySweep() : MemorySweep({"copy", "bytes", "B/s"}, 2) {}

 private:
  Point measure_at(std::size_t bytes, Report& report) override {
    std::optional<kernels::Copy> copy;
    get_world().agree([&] { copy.emplace(bytes); });
    const auto x = static_cast<double>(bytes);
    Result result = loop(bytes).run("copy", Bytes{x}, *copy);
    for (const Finding& finding : copy->check()) result.findings.push_back(finding);
    record(report, result, text::bytes(x));
    return result.rate_point(x);
  }
};

class LatencySweep : public MemorySweep {
 public:
  LatencySweep() : MemorySweep({"memory-latency", "bytes", "s"}, 1) {}

 private:
  Point measure_at(std::size_t bytes, Report& report) override {
    std::optional<kernels::PointerChase> chase;
    const std::size_t line = std::max<std::size_t>(machine().caches.line_bytes, 64);
    get_world().agree([&] { chase.emplace(bytes, line); });
    // A lap settles what the caches hold. No cache outlasts this many lines of a longer one.
    chase->follow(
        std::min<std::size_t>(chase->lines(), 2 * machine().caches.l3_bytes / line + 65536));
    constexpr std::size_t loads = 1024;
    const Result result =
        loop(0).run("memory-latency", Work{loads, "loads"}, [&] { return chase->follow(loads); });
    record(report, result, text::bytes(static_cast<double>(bytes)));
    return time_of_part(result, static_cast<double>(bytes), loads);
  }
};

const Register<CopySweep> copy_command{{"bench copy",
                                        "A plain copy, over sizes from L1 cache to memory",
                                        "pintick bench copy -m 64K:8M", Mpi::between_ranks}};
const Register<LatencySweep> latency_command{
    {"bench memory-latency", "The time of one load, over sizes from L1 cache to memory",
     "pintick bench memory-latency -m 4K:256M", Mpi::between_ranks}};

}  // namespace
}  // namespace pintick::cli
