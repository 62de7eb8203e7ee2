#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "import/tables/launch_command.hpp"
#include "import/tables/nccl.hpp"
#include "import/text/cells.hpp"
#include "import/text/unit.hpp"
#include "import/tool.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

// What the lines above a table say about it.
namespace pintick::tools::read {

struct Context {
  Tool tool = Tool::unknown;
  std::string benchmark;
  std::string mode;  // Tells apart tables of one benchmark: a datatype, or IMB's aggregate mode.
  std::string buffer_places;  // As in "host to device", unless both are on the host or the device.
  int ranks = 0;
  int pairs = 0;
  int hosts = 0;
  bool gpu_buffers = false;
  bool over_sockets = false;      // By NCCL's own log.
  int largest_size = 0;           // As announced.
  bool binary_megabytes = false;  // IMB up to 2017.
  bool decimal_megabits = false;  // NetPIPE from version 5.
  LaunchCommand launch;
};

// "OSU MPI-CUDA All-to-All Personalized Exchange Latency Test v5.6" gives "cuda-alltoall".
inline std::string parse_osu_benchmark(const std::string& lower) {
  if (contains_any(lower, {"multiple bandwidth", "multi bw"})) return "multipair";
  std::vector<std::string> kept;
  std::string prefix;
  for (std::string word : split_tokens(lower.substr(lower.find("osu") + 3))) {
    if (word == "test" || word[0] == '(' || (word[0] == 'v' && is_digit(word[1]))) break;
    if (word.starts_with("mpi-") || word.starts_with("mpi_")) word.erase(0, 4);
    if (is_one_of(word, {"bi-directional", "bidirectional"})) {
      prefix = "bi";
    } else if (word == "non-blocking") {
      prefix = "i";
    } else if (!is_one_of(word, {"mpi", "open", "personalized", "exchange", "/", ""})) {
      if (word.starts_with("all-to-all")) word.replace(0, 10, "alltoall");
      if (word == "broadcast") word = "bcast";
      if (word == "bi-bandwidth") word = "bibandwidth";
      kept.push_back(prefix + word);
      prefix.clear();
    }
  }
  const bool collective = contains_any(
      lower, {"reduce", "gather", "scatter", "cast", "barrier", "all-to-all", "alltoall"});
  if (collective && kept.size() > 1 && kept.back() == "latency") kept.pop_back();
  return text::join(kept, "-");
}

// Of OSU's "# Send Buffer on HOST (H) and Receive Buffer on DEVICE (D)".
inline std::string parse_buffer_locations(const std::string& lower) {
  const auto words = split_tokens(lower);
  std::vector<std::string> places;
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (words[i - 2] == "buffer" && words[i - 1] == "on") places.push_back(words[i]);
  }
  const std::string both = text::join(places, " to ");
  return is_one_of(both, {"host to host", "device to device"}) ? "" : both;
}

inline bool is_benchmark_name(const std::string& word) {
  return is_one_of(
      word, {"pingpong", "pingping", "sendrecv", "exchange", "uniband", "biband", "allreduce",
             "reduce", "reduce_scatter", "allgather", "allgatherv", "gather", "gatherv", "scatter",
             "scatterv", "alltoall", "alltoallv", "bcast", "barrier"});
}

// Follows the text between tables. Each title starts afresh, apart from what a launch shares.
class ContextReader {
 public:
  const Context& context() const { return context_; }

  // Whether the line announces a new table.
  bool read(const std::string& line, const std::string& lower) {
    if (is_launch_command(line)) {
      command_ = line;
      command_lines_ = 1;
      context_ = {};
      context_.launch = parse_launch_command(command_);
      context_.benchmark = parse_nccl_benchmark(lower);
      launch_used_ = false;
      return true;
    }
    if (read_nccl_line(lower) || read_title(lower)) {
      command_lines_ = 0;
      return true;
    }
    if (command_lines_ > 0 && command_lines_++ < 4 && line[0] != '#') {
      command_ += ' ' + line;
      context_.launch = parse_launch_command(command_);
    }
    return read_detail(lower);
  }

  // For rows that only nccl-tests prints, whatever stood above them.
  void expect_nccl() {
    if (context_.tool == Tool::nccl) return;
    const Context before = context_;
    start(Tool::nccl,
          before.tool == Tool::unknown && !before.benchmark.empty() ? before.benchmark : "nccl");
    context_.gpu_buffers = true;
    hosts_.clear();
  }

  void end_table() {
    command_lines_ = 0;
    launch_used_ = true;
  }

 private:
  void start(Tool tool, const std::string& benchmark) {
    const LaunchCommand launch = launch_used_ ? LaunchCommand{} : context_.launch;
    context_ = {};
    context_.tool = tool;
    context_.benchmark = benchmark;
    context_.launch = launch;
    launch_used_ = false;
  }

  bool read_nccl_line(const std::string& lower) {
    const bool title = lower.contains("collective test starting");
    const bool settings = lower.contains("nthread") && lower.contains("minbytes");
    if (title || settings) {
      if (context_.tool == Tool::nccl && (title || launch_used_)) context_ = {};
      expect_nccl();
      if (const std::string name = parse_nccl_benchmark(lower); !name.empty())
        context_.benchmark = name;
      return true;
    }
    if (const std::string host = parse_nccl_rank_host(lower); !host.empty()) {
      expect_nccl();
      hosts_.insert(host);
      ++context_.ranks;
      context_.hosts = static_cast<int>(hosts_.size());
      return true;
    }
    if (lower.contains("nccl info using network socket")) context_.over_sockets = true;
    if (!is_nccl_heading(lower)) return false;
    expect_nccl();
    return true;
  }

  bool read_title(const std::string& lower) {
    const auto words = split_tokens(lower, " \t#:*,;\"");
    if (words.empty() || words.size() > 12) return false;
    if (words[0] == "osu" && contains_any(lower, {"test", "latency", "bandwidth"})) {
      start(Tool::osu, parse_osu_benchmark(text::join(words, " ")));
      context_.gpu_buffers =
          contains_any(lower, {"-cuda", "-rocm", "-ze ", "-openacc", "-sycl", "nccl"});
    } else if (lower[0] == '#' && lower.contains("mpi benchmark")) {
      start(Tool::imb, "");
      // Releases up to 2017, numbered or not, count a megabyte as 2^20 bytes.
      const auto year = lower.find(" 20");
      context_.binary_megabytes = year == lower.npos || parse_count(lower.substr(year)) < 2018;
    } else if (words.size() >= 2 && words[0] == "benchmarking" &&
               (lower[0] == '#' || is_benchmark_name(words[1]))) {
      if (context_.tool != Tool::imb) start(Tool::imb, "");
      context_.benchmark = words[1];
      context_.mode.clear();
      context_.ranks = 0;
    } else if (words.size() >= 3 && words.size() <= 6 && words.back() == "test" &&
               is_one_of(words[words.size() - 2], {"bw", "latency"}) &&
               contains_any(lower, {"rdma", "send", "atomic"})) {
      const std::vector<std::string> verb(words.begin(), words.end() - 2);
      start(Tool::perftest, text::join(split_tokens(text::join(verb, "-"), "_"), "-") +
                                (words[words.size() - 2] == "bw" ? "-bandwidth" : "-latency"));
    } else if (words.size() == 1 && lower[0] != '#' && is_benchmark_name(words[0])) {
      start(Tool::unknown, words[0]);
    } else {
      return false;
    }
    return true;
  }

  bool read_detail(const std::string& lower) {
    const auto after = [&](std::string_view mark) {
      return text::trim(lower.substr(lower.find(mark) + mark.size()));
    };
    if (lower.contains("#processes =")) {
      context_.ranks = parse_count(after("#processes ="));
    } else if (lower.contains("groups of") && lower.contains("simultaneous")) {
      context_.ranks = parse_count(after("groups of"));
      context_.mode = std::to_string(parse_count(lower.substr(lower.find('(') + 1))) + " groups";
    } else if (lower.contains("[ pairs:")) {
      context_.pairs = parse_count(after("pairs:"));
    } else if (lower.contains("[ ranks:")) {
      context_.ranks = parse_count(after("ranks:"));
    } else if (context_.tool == Tool::imb && lower.contains(" mode:")) {
      context_.mode = after(" mode:");
    } else if (context_.tool == Tool::osu && lower.contains("# datatype:")) {
      context_.mode = lower.contains("mpi_char") ? "" : text::split(after("datatype:"), '.')[0];
    } else if (context_.tool == Tool::osu && lower.contains("send buffer on")) {
      context_.gpu_buffers = contains_any(lower, {"device", "managed"});
      context_.buffer_places = parse_buffer_locations(lower);
    } else if (lower.contains("maximum message length in bytes:")) {
      context_.largest_size = parse_count(after("bytes:"));
    } else {
      return false;
    }
    return true;
  }

  Context context_;
  std::set<std::string> hosts_;  // Of nccl-tests' ranks.
  std::string command_;
  int command_lines_ = 0;  // Mail wraps a long command.
  bool launch_used_ = false;
};

}  // namespace pintick::tools::read
