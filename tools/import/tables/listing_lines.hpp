#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/limits.hpp"
#include "import/tables/launch_command.hpp"
#include "import/text/cells.hpp"
#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/layout.hpp"
#include "support/strings.hpp"

// One line of a placement listing, which says where a thread or a rank may run.
namespace pintick::tools::read {

// From the least telling to the most. A file that has several is read by the last of them.
enum class ListingKind { launcher, openmp, program };

struct ListedThread {
  ListingKind kind = ListingKind::program;
  std::string host{};
  std::optional<int> rank{};
  std::string pid{};
  std::string thread{};  // A number, or libgomp's address of the thread.
  CpuSet cpus{};
  std::vector<Cpu> machine{};  // What the line shows of the host's cores and packages.
  bool whole_machine = false;
  std::string launcher{};  // As in Launch.
};

inline bool is_whole_number(const std::string& word) {
  return !word.empty() && word.size() < 10 && word.find_first_not_of("0123456789") == word.npos;
}

// The words of a line, to be looked up by the word before them.
class KeyedWords {
 public:
  explicit KeyedWords(const std::string& line)
      : words_(split_tokens(line, " \t=:,;()[]{}|\"")), lower_(words_) {
    for (std::string& word : lower_) word = text::lower(word);
  }

  // The word after the first of `keys` that is followed by a number, if `numeric`, or by anything.
  std::string after(std::initializer_list<std::string_view> keys, bool numeric = true) const {
    for (const std::string_view key : keys) {
      for (std::size_t i = 0; i + 1 < words_.size(); ++i) {
        if (lower_[i] == key && (!numeric || is_digit(words_[i + 1][0]))) return words_[i + 1];
      }
    }
    return "";
  }

  // The numbers and ranges that follow the last of `keys` that is about CPUs.
  std::optional<CpuSet> parse_cpus_after(std::initializer_list<std::string_view> keys) const {
    std::size_t at = words_.size();
    while (at > 0 && (!is_one_of(lower_[at - 1], keys) || is_other_affinity_line(at - 1))) --at;
    std::vector<std::string> parts;
    for (; at > 0 && at < words_.size() && is_digit(words_[at][0]); ++at)
      parts.push_back(words_[at].substr(0, words_[at].find_last_not_of('.') + 1));
    if (parts.empty()) return {};
    // No number of a CPU is padded this far.
    if (parts[0].size() > 3 && parts[0][0] == '0' && is_whole_number(parts[0]))
      throw Error(text::quoted(parts[0]) +
                  " looks like a bit mask, and no list of CPUs like 0-3,8");
    return CpuSet::parse(text::join(parts, ","));
  }

 private:
  // As in "GPU affinity" and "NUMA node affinity".
  bool is_other_affinity_line(std::size_t key) const {
    if (key == 0 || lower_[key] != "affinity") return false;
    if (key > 1 && lower_[key - 2] == "numa" && lower_[key - 1] == "node") return true;
    return is_one_of(lower_[key - 1], {"gpu", "cuda", "device", "numa", "mem", "memory", "nic",
                                       "hca", "socket", "package"});
  }

  std::vector<std::string> words_;
  std::vector<std::string> lower_;
};

// The host in Open MPI's "[node1:4242] ".
inline std::string parse_bracketed_host(const std::string& before) {
  const auto open = before.rfind('[');
  const auto colon = before.find(':', open);
  return colon < before.find(']', open) ? before.substr(open + 1, colon - open - 1) : "";
}

// Open MPI up to 4: "[BB/../..][../../..]" has a bracket for each package and a B for each CPU.
inline void read_binding_map(const std::string& picture, ListedThread& listed) {
  int package = -1;
  int core = 0;
  for (const char c : picture) {
    const int id = static_cast<int>(listed.machine.size());
    if (c == '[') ++package;
    if (c == '/' || c == ' ' || c == ']') ++core;
    if (c == 'b') listed.cpus.insert(id);
    if (c == 'b' || c == '.') listed.machine.push_back({id, core, -1, -1, package, 0, id});
  }
  listed.whole_machine = true;
}

// Open MPI 5: "package[0][core:0-3] package[1][core:L4]".
inline void read_binding_ranges(const std::string& lower, ListedThread& listed) {
  for (auto at = lower.find("package["); at != std::string::npos;) {
    const auto next = lower.find("package[", at + 1);
    std::string part = lower.substr(at, next - at);
    part = part.substr(0, part.find(']', part.find(']') + 1));
    part.erase(std::remove(part.begin(), part.end(), 'l'), part.end());
    const KeyedWords words(part);
    const int package = parse_count(words.after({"package"}));
    for (const int id : words.parse_cpus_after({"core", "hwt"}).value_or(CpuSet{})) {
      listed.cpus.insert(id);
      listed.machine.push_back({id, id, -1, -1, package, 0, id});
    }
    check_limit(listed.machine.size(), max_cpus, "CPUs in a line");
    at = next;
  }
}

// mpirun --report-bindings. A rank that is not bound has no CPUs.
inline std::optional<ListedThread> parse_open_mpi_binding(const std::string& line,
                                                          const std::string& lower) {
  const auto at = lower.find("rank ");
  const bool unbound = lower.contains("not bound");
  if (at == std::string::npos || !(contains_any(lower, {"mcw rank", "bound to package"}) ||
                                   (unbound && lower.contains("] rank ")))) {
    return {};
  }
  const std::string rank = KeyedWords(lower.substr(at)).after({"rank"});
  if (!is_whole_number(rank)) return {};
  ListedThread listed{ListingKind::launcher, parse_bracketed_host(line.substr(0, at)),
                      std::stoi(rank)};
  listed.launcher = "open-mpi";
  const auto picture = lower.rfind(": [");
  if (picture != std::string::npos && picture > at) {
    read_binding_map(lower.substr(picture + 2, lower.rfind(']') - picture - 1), listed);
  } else {
    read_binding_ranges(lower, listed);
  }
  if (listed.cpus.empty() && !unbound) return {};
  return listed;
}

// xthi in its several forms, OMP_DISPLAY_AFFINITY in any format that names its fields, and verbose
// KMP_AFFINITY.
inline std::optional<ListedThread> parse_keyed_thread(const std::string& line,
                                                      const std::string& lower) {
  if (!contains_any(lower, {"thread", "rank", "omp:"})) return {};
  const KeyedWords words(line);
  ListedThread listed;
  const std::string rank = words.after({"rank", "task"});
  listed.pid = words.after({"pid", "process", "process_id"});
  listed.thread = words.after({"thread_num", "thread", "id"});
  listed.thread = listed.thread.substr(0, listed.thread.find('/'));
  if (!listed.thread.starts_with("0x")) {
    if (listed.thread.empty() ? rank.empty() : !is_whole_number(listed.thread)) return {};
    listed.thread = std::to_string(parse_count(listed.thread));
  }
  if (is_whole_number(rank)) listed.rank = std::stoi(rank);

  // Without the word affinity, "core 3" may be only where a thread happened to run.
  const bool displayed = !words.after({"level", "thread_level", "nesting_level"}).empty();
  auto cpus = words.parse_cpus_after({"affinity", "thread_affinity"});
  if (!cpus && lower.contains("proc set")) cpus = words.parse_cpus_after({"set"});
  if (!cpus && displayed) cpus = words.parse_cpus_after({"core", "cores", "cpu", "cpus"});
  if (!cpus) return {};
  listed.cpus = *cpus;
  if (!listed.rank) listed.kind = ListingKind::openmp;

  listed.host = words.after({"host", "hostname"}, false);
  if (listed.host.empty()) listed.host = words.after({"on"}, false);
  if (listed.host.empty() || listed.host == "node") listed.host = words.after({"node"}, false);
  if (const std::string noun = text::lower(listed.host);
      is_one_of(noun, {"processor", "machine", "server", "node"})) {
    // MPI calls a host a processor, but one with a mere number is a CPU.
    listed.host = words.after({noun}, false);
    if (noun == "processor" && is_whole_number(listed.host)) listed.host.clear();
  }
  if (is_one_of(text::lower(listed.host),
                {"core", "cores", "cpu", "cpus", "gpu", "device", "socket", "numa"}))
    listed.host.clear();
  listed.host.resize(listed.host.find_last_not_of('.') + 1);
  // The threads of an inner team have the numbers of the outer one's.
  if (parse_count(words.after({"level", "thread_level", "nesting_level"})) > 1)
    listed.thread.clear();
  return listed;
}

// KMP_AFFINITY's "OS proc 4 maps to socket 0 core 1 thread 0". The core counts within its package.
inline std::optional<Cpu> parse_cpu_mapping(const std::string& lower) {
  if (!lower.contains("os proc") || !lower.contains("maps to")) return {};
  const KeyedWords words(lower);
  const std::string id = words.after({"proc"});
  const std::string core = words.after({"core"});
  if (!is_whole_number(id) || !is_whole_number(core) || std::stoi(id) >= max_cpus) return {};
  // Some chips number their cores afresh on each die.
  constexpr int cores_of_die = 4096;
  const int die = parse_count(words.after({"die"})) % cores_of_die;
  return Cpu{std::stoi(id),
             die * cores_of_die + std::stoi(core) % cores_of_die,
             -1,
             -1,
             parse_count(words.after({"socket", "package"})),
             0,
             std::stoi(id)};
}

}  // namespace pintick::tools::read
