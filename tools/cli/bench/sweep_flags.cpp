#include "bench/sweep_flags.hpp"

#include <algorithm>
#include <climits>

#include "bench/size_range.hpp"
#include "parse_count.hpp"
#include "pintick/base/units.hpp"
#include "pintick/measure/sweep.hpp"

namespace pintick::cli {
namespace {

std::vector<std::string> split_lists(const std::vector<std::string>& lists) {
  return lists.empty() ? lists : text::split(text::join(lists, ","), ',');
}

std::vector<int> parse_counts(const std::vector<std::string>& lists, const std::string& option) {
  std::vector<int> numbers;
  for (const std::string& word : split_lists(lists)) {
    const std::optional<int> count = parse_count(word);
    if (!count) {
      throw Error(option + ": " + text::quoted(word) + " is not a whole number; write it like 2,4");
    }
    numbers.push_back(*count);
  }
  return numbers;
}

}  // namespace

void SweepFlags::declare(Options& options) {
  options.option("-m,--message-size", range_, "[MIN:]MAX bytes, in doublings, as in 8:4M");
  options.option("--size", sizes_, "Just these sizes, as in 8,64K");
  options.option("-i,--iterations", iterations_, 1, INT_MAX, "Timed iterations at each point");
  options.option("-x,--warmup", warmup_, 0, INT_MAX, "Untimed iterations before them");
  options.option("-W,--window-size", window_, 1, 65536,
                 "Messages in flight, in the bandwidth kernels. Default: 64");
  options.choice("-b,--buffers", buffers_, {"reused", "rotating", "single", "multiple"},
                 "One buffer, which stays in cache, or many. The last two are OSU's names");
  options.option("--seconds", seconds_, 0.001, 86400, "Seconds to spend on the sweep, at most");
  options.flag("--no-refine", no_refine_, "Add no sizes around a knee");
  options.flag("-c,--validation", columns_.validation,
               "Show the Validation column in --format osu. Payloads are always validated");
  if (is_multipair() || !is_paired()) {
    options.choice("--reduction", reduction_, {"mean", "slowest"},
                   is_multipair() ? "Of the pairs' times. Default: slowest"
                                  : "Of the ranks' times. Default: mean, as in OSU");
  }
  if (kind_ == KernelKind::nonblocking) {
    options.option("-t,--num-test-calls", test_calls_, 0, 100000,
                   "Calls of MPI_Test spread over the computation. Default: 0");
  }
  if (is_multipair()) {
    options.option("-p,--pairs", counts_, "Counts of pairs. Default: 1,2,4... and all");
  } else if (is_paired()) {
    options.option("--pair", pair_, "The two ranks, as in 0,5. Default: on two hosts if possible");
  } else {
    options.choice("--sweep", sweep_, {"sizes", "ranks"},
                   "With ranks: on 2,4,8... ranks and on all. That is barrier's default");
    options.option("--ranks", counts_, "Sweep just these counts of ranks, as in 2,8,24");
    options.flag("--arrivals", arrivals_, "Also start on the global clock, and say who is last");
    options.flag("-f,--full", columns_.full, "Show the fastest and slowest rank in --format osu");
  }
}

std::vector<std::size_t> SweepFlags::parse_sizes(const mpi::KernelInfo& kernel) const {
  if (!range_.empty() && !sizes_.empty()) throw Error("-m and --size both set the sizes; give one");
  if (!range_.empty()) return parse_size_range(range_.back(), kernel.smallest, kernel.largest);
  std::vector<std::size_t> listed;
  for (const std::string& word : split_lists(sizes_)) listed.push_back(text::parse_bytes(word));
  return listed;
}

void SweepFlags::choose_ranks(const mpi::KernelInfo& kernel, SweepRequest& request, int ranks,
                              bool as_osu) const {
  request.counts = parse_counts(counts_, is_multipair() ? "--pairs" : "--ranks");
  if (!is_paired()) {
    if (sweep_ == "sizes" && !counts_.empty()) {
      throw Error("--sweep sizes runs on all ranks; leave out either that or --ranks");
    }
    const bool is_barrier_default = kernel.element_bytes == 0 && !as_osu && sweep_.empty();
    request.over_counts = is_barrier_default || sweep_ == "ranks" || !counts_.empty();
    request.arrivals = (is_barrier_default || arrivals_) && ranks > 1;
    return;
  }
  request.over_counts = is_multipair();
  if (!pair_.empty()) {
    const std::vector<int> two = parse_counts(pair_, "--pair");
    if (two.size() != 2) throw Error("--pair takes two ranks; write it like 0,5");
    request.options.pair = {two[0], two[1]};
  } else if (ranks > 1 && ranks % 2 == 1 && counts_.empty()) {
    throw Error(std::string(kernel.name) + " works in pairs, and " + std::to_string(ranks) +
                " ranks is an odd number; launch an even number, or " +
                (is_multipair() ? "give --pairs" : "name two with --pair"));
  }
}

SweepRequest SweepFlags::make_request(const mpi::KernelInfo& kernel, int ranks,
                                      const Machine& machine, bool as_osu) const {
  SweepRequest request;
  mpi::SweepOptions& options = request.options;
  options.sizes = parse_sizes(kernel);
  options.iterations = iterations_;
  options.warmup = warmup_;
  options.window = window_.value_or(options.window);
  // Whoever gives OSU's options, or asks for its table, gets OSU's windows.
  options.short_windows = !window_ && !iterations_ && !as_osu && !is_multipair();
  options.test_calls = test_calls_.value_or(0);
  options.seconds = seconds_;
  options.cpus = machine.cpus;
  if (!reduction_.empty()) {
    options.reduction = reduction_ == "mean" ? Reduction::mean_of_ranks : Reduction::slowest_rank;
  }
  // Scripts expect OSU's rows, and a list of sizes means those sizes.
  options.refine = !no_refine_ && !as_osu && sizes_.empty();
  if (buffers_ == "rotating" || buffers_ == "multiple") {
    options.rotating_bytes = std::max<std::size_t>(2 * machine.caches.l3_bytes, 64 << 20);
  }
  choose_ranks(kernel, request, ranks, as_osu);
  if (as_osu && is_multipair()) {
    if (options.sizes.empty()) options.sizes = doublings(kernel.smallest, kernel.largest);
    if (request.counts.empty()) request.counts = {mpi::all_there_are};
  }
  return request;
}

}  // namespace pintick::cli
