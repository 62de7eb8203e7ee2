#include <algorithm>
#include <optional>

#include "bench/isa_option.hpp"
#include "bench/node_bench.hpp"
#include "bench/placement_table.hpp"
#include "pintick/base/units.hpp"
#include "pintick/kernels/omp/stream_bench.hpp"

namespace pintick::cli {
namespace {

using kernels::Stores;
using kernels::Stream;

class StreamCommand : public NodeBench {
  void declare_kernel_options(Options& options) override {
    options.option("--size", size_,
                   "Bytes in each of a rank's three arrays, as in 256M. Default: 4 times its share "
                   "of the last-level caches");
    options.choice("--loop", only_loop_, {"copy", "scale", "add", "triad"}, "Default: all four");
    isa_.declare(options);
    timing_.declare(options);
  }

  void measure(Report& report) override {
    PlacementTable table(placement(), machine());
    const std::size_t bytes = array_bytes();
    const std::string array = text::bytes(static_cast<double>(bytes));
    require_memory(3 * static_cast<double>(bytes), "STREAM with arrays of " + array);

    table.run("stream", [&] {
      std::optional<omp::StreamBench> bench;
      get_world().agree([&] { bench.emplace(bytes, isa_.chosen()); });
      const bool both_stores =
          !get_world().is_true_on_any_rank(!has_non_temporal_stores(isa_.chosen()));
      // Room for ten sweeps of three arrays at 10 GB/s.
      const double seconds = std::max(0.4, table.passes() * 30 * static_cast<double>(bytes) / 1e10);
      for (const Stream loop : {Stream::copy, Stream::scale, Stream::add, Stream::triad}) {
        if (!only_loop_.empty() && only_loop_ != name(loop)) continue;
        for (const Stores stores : {Stores::plain, Stores::non_temporal}) {
          if ((stores == Stores::non_temporal && !both_stores) || should_stop()) continue;
          Result result = bench->measure(table.loop(timing_, seconds), loop, stores);
          result.work.amount *= ranks();
          table.add(result, name(stores));
          record(report, result, table.describe_row() + ", " + name(stores));
        }
      }
    });
    report.about.title = title(bytes);
    table.fill(
        report, BoundBy::memory,
        {{"array", array}, {"kernel", name(isa_.chosen())}, {"ranks", std::to_string(ranks())}});
  }

  std::size_t cache_bytes_per_rank() const {
    return machine().caches.last_level_total_bytes / static_cast<std::size_t>(ranks_on_host());
  }

  std::size_t array_bytes() const {
    const auto preferred_bytes =
        static_cast<double>(omp::StreamBench::array_bytes_for(cache_bytes_per_rank()));
    auto bytes = static_cast<std::size_t>(
        std::min(get_world().reduce_max(preferred_bytes), get_memory_share_bytes() / 3));
    get_world().agree([&] {
      if (!size_.empty()) bytes = text::parse_bytes(size_);
    });
    return bytes;
  }

  std::string title(std::size_t bytes) const {
    std::string title_text = "STREAM.";
    if (ranks() > 1) title_text += " Rates are the sum of " + std::to_string(ranks()) + " ranks.";
    if (bytes < 4 * cache_bytes_per_rank()) {
      title_text +=
          " The arrays are under four times the caches, so this is not memory bandwidth alone.";
    }
    return title_text;
  }

  std::string size_;
  std::string only_loop_;
  IsaOption isa_;
  TimingOptions timing_;
};

const Register<StreamCommand> stream_command{
    {"bench stream", "Memory bandwidth: copy, scale, add and triad",
     "pintick bench stream --policy scatter --threads 1,2,4", Mpi::between_ranks}};

}  // namespace
}  // namespace pintick::cli
