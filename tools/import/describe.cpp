#include "import/describe.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "import/text/cells.hpp"
#include "import/tool.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {
namespace {

// Finds whole words only, so that "band reduce" is no bandwidth and "mapping" no ping.
class NameWords {
 public:
  explicit NameWords(const std::string& name) : spaced_(' ' + name + "  ") {
    // Once more with CamelCase split, for "HaloExchange" beside "SendRecv".
    for (std::size_t i = 0; i < name.size(); ++i) {
      if (i > 0 && std::islower(name[i - 1] & 0x7F) && std::isupper(name[i] & 0x7F)) spaced_ += ' ';
      spaced_ += name[i];
    }
    spaced_ = text::lower(spaced_) + ' ';
    std::replace_if(spaced_.begin(), spaced_.end(), [](char c) { return !is_letter(c); }, ' ');
  }

  // An "i" before a word makes it the non-blocking form of the same operation.
  bool has(std::initializer_list<const char*> phrases) const {
    return std::ranges::any_of(phrases, [&](const std::string& phrase) {
      return spaced_.contains(' ' + phrase + ' ') || spaced_.contains(" i" + phrase + ' ');
    });
  }

 private:
  std::string spaced_;
};

Operation infer_operation_from_name(const Series& series) {
  // IMB's PingPong and NetPIPE are not among these: their tables have the bandwidth as a series of
  // its own, so one implied by the time would be judged twice.
  if (series.name == "latency") return Operation::ping_pong;

  const NameWords words(series.name);
  const bool paired = words.has(
      {"ping", "pingpong", "pingping", "pingponganysource", "pingpinganysource",
       "pingpongspecificsource", "pingpingspecificsource", "netpipe", "sendrecv", "exchange",
       "halo", "multi latency", "multipair", "bandwidth", "bibandwidth", "uniband", "biband"});
  const bool personalised =
      words.has({"alltoall", "alltoallv", "alltoallw", "all to all", "gather", "gatherv",
                 "allgather", "allgatherv", "scatter", "scatterv", "plane wave"});
  // A name like "all-to-all exchange" fits both. Only a collective is swept over the ranks.
  if (personalised && (!paired || series.x == "ranks")) return Operation::personalised;
  const bool collective = words.has({"barrier", "bcast", "broadcast", "reduce", "allreduce"});
  // These two also name the step of a program that a collective belongs to.
  if (collective && (!paired || words.has({"halo", "exchange"}))) return Operation::collective;
  return paired ? Operation::point_to_point : Operation::unknown;
}

struct PathGuess {
  MessagePath path;
  std::string from;
};

// By the time of a small message from one rank to another, if the series has one.
std::optional<PathGuess> infer_path_from_latency(const Series& series) {
  constexpr double max_small_message_bytes = 64;  // Its time is all latency.
  constexpr double min_network_seconds = 0.9e-6;  // Only shared memory is faster.
  const bool point_to_point = series.name.ends_with("latency") ||
                              is_one_of(series.name, {"netpipe", "pingpong", "pingping",
                                                      "multi-pingpong", "sendrecv", "exchange"});
  if (!point_to_point || series.unit != "s" || series.x != "bytes") return {};
  double least = INFINITY;
  for (const Point& point : series.points) {
    if (point.x <= max_small_message_bytes && point.value > 0) least = std::min(least, point.value);
  }
  if (std::isinf(least)) return {};
  return PathGuess{least < min_network_seconds ? MessagePath::intra : MessagePath::inter,
                   "a latency of " + text::seconds(least)};
}

// A stream of messages hides latency, so a bandwidth table takes the guess of a table beside it:
// its own other column, or else the file's latency tables if they all agree.
void guess_paths(std::vector<Series>& all) {
  std::optional<PathGuess> shared;
  bool agreed = true;
  for (const Series& series : all) {
    const auto guess = infer_path_from_latency(series);
    if (guess && shared) agreed = agreed && guess->path == shared->path;
    if (guess && !shared) shared = guess;
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    Series& series = all[i];
    if (series.description.path != MessagePath::unknown) continue;
    auto guess = infer_path_from_latency(series);
    const bool rate = series.unit == "B/s" && series.x == "bytes";
    // IMB prints the time first, and NetPIPE the rate.
    const std::size_t other = series.name == "netpipe" ? i + 1 : i - 1;
    if (rate && other < all.size() && all[other].name == series.name) {
      guess = infer_path_from_latency(all[other]);
    }
    if (rate && !guess && agreed) guess = shared;
    if (series.description.tool == name(Tool::perftest)) {
      guess = PathGuess{MessagePath::inter, "its use of the adapter"};
    }
    if (guess) records_detail::set_path(series, guess->path, guess->from);
  }
}

// Every rank both sends and waits, so all should take about the same time.
bool has_no_root(const Series& series) {
  return NameWords(series.name)
      .has({"sendrecv", "exchange", "barrier", "allreduce", "allgather", "allgatherv", "alltoall",
            "alltoallv", "alltoallw"});
}

// IMB pairs ranks by their numbers, and does not say where they ran.
bool partners_may_share_node(const Series& series) {
  const NameWords words(series.name);
  const int ranks = series.tags.ranks.value_or(0);
  if (ranks > 0 && series.tags.hosts >= ranks) return false;
  return words.has({"uniband", "biband"}) || (ranks > 2 && words.has({"sendrecv", "exchange"})) ||
         words.has({"multi pingpong", "multi pingping", "multi sendrecv", "multi exchange"});
}

}  // namespace

void guess_from_heading(Series& series, const std::string& heading) {
  if (series.name != "time" || series.x != "ranks") return;
  series.description.operation = infer_operation_from_name({heading, series.x, series.unit});
  if (series.description.operation == Operation::unknown) return;
  series.description.bound_by = BoundBy::communication;
  series.description.operation_guessed_from = "its heading";
}

void guess_description(Series& series) {
  Description& description = series.description;
  description.benchmark = records_detail::get_benchmark_name(series);
  if (description.bound_by == BoundBy::memory) {
    description.operation = Operation::local;
    return;
  }
  if (description.operation != Operation::unknown) return;
  description.operation = infer_operation_from_name(series);
  if (description.operation == Operation::unknown) {
    if (series.unit != "s" || (series.x != "ranks" && !series.tags.ranks.has_value())) return;
    description.operation = Operation::collective;
    description.operation_guessed_from = "its count of ranks";
    return;
  }
  description.bound_by = BoundBy::communication;
  description.operation_guessed_from = "its name";
  // These time what our latency benchmark does, so that the two can be compared.
  if (is_one_of(series.name, {"pingpong", "netpipe"}) && series.unit == "s") {
    description.benchmark = "latency";
  }
  if (series.name == "reduce_scatter") description.benchmark = "reduce-scatter";
}

void guess_table_descriptions(std::vector<Series>& all) {
  guess_paths(all);
  // The first two ranks of a larger job share a node, even if the job has several.
  const bool two_in_all = std::ranges::all_of(all, [](const Series& series) {
    return series.tags.ranks == 2 && !series.tags.mode.contains("groups");
  });
  for (Series& series : all) {
    guess_description(series);
    const bool spread = !series.points.empty() && series.points[0].metrics->max_seconds.has_value();
    if (spread && has_no_root(series)) series.tags.root = records_detail::RootRank::none;
    if (partners_may_share_node(series))
      series.tags.partners = two_in_all ? records_detail::Partners::one_pair
                                        : records_detail::Partners::may_share_node;
  }
}

}  // namespace pintick::tools::read
