#include "import/text/unit.hpp"

#include <cctype>

#include "import/text/lines.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/strings.hpp"

namespace pintick::tools::read {
namespace {

Unit parse_time_unit(std::string_view lower) {
  if (is_one_of(lower, {"mins", "minute", "minutes"})) return {Kind::time, 60};
  if (is_one_of(lower, {"hr", "hrs", "hour", "hours"})) return {Kind::time, 3600};
  if (!std::string_view("sunm").contains(lower.substr(0, 1))) return {};
  struct Prefix {
    std::string_view name;
    double scale;
  };
  for (const Prefix prefix : {Prefix{"", 1},
                              {"m", 1e-3},
                              {"milli", 1e-3},
                              {"u", 1e-6},
                              {"micro", 1e-6},
                              {"n", 1e-9},
                              {"nano", 1e-9}}) {
    if (lower.substr(0, prefix.name.size()) == prefix.name &&
        is_one_of(lower.substr(prefix.name.size()), {"s", "sec", "secs", "second", "seconds"})) {
      return {Kind::time, prefix.scale};
    }
  }
  return {};
}

// "MB/s", "Gbit/sec", "Mbps", "GFLOP/s", "KiB", "64K". Sizes count in 1024s and rates in 1000s.
Unit parse_data_unit(const std::string& word, const std::string& lower) {
  const auto power = std::string_view("kmgt").find(lower[0]) + 1;  // 0 without a prefix.
  std::size_t at = power > 0 ? 1 : 0;
  const bool binary = power > 0 && lower[at] == 'i';
  if (binary) ++at;
  double decimal_scale = 1;
  double binary_scale = 1;
  for (std::size_t i = 0; i < power; ++i) {
    decimal_scale *= 1000;
    binary_scale *= 1024;
  }
  const std::string_view rest = std::string_view(lower).substr(at);
  if (!rest.empty() && rest[0] != 'b' && rest[0] != 'f') return {};
  if (is_one_of(rest, {"", "b", "byte", "bytes"})) return {Kind::bytes, binary_scale};
  if (is_one_of(rest, {"flop/s", "flops", "flop/sec", "flops/s"}))
    return {Kind::flops, decimal_scale};

  const double scale = binary ? binary_scale : decimal_scale;
  const auto slash = rest.find('/');
  if (slash != std::string::npos && !is_one_of(rest.substr(slash + 1), {"s", "sec", "second"})) {
    return {};
  }
  const std::string_view amount = rest.substr(0, slash);
  if (is_one_of(amount, {"bit", "bits"})) return {Kind::rate, scale / 8};
  if (slash == std::string::npos) {
    if (rest == "bps") return {Kind::rate, word.compare(at, 3, "Bps") == 0 ? scale : scale / 8};
    return rest == "bs" && power > 0 ? Unit{Kind::rate, scale} : Unit{};
  }
  if (is_one_of(amount, {"byte", "bytes"})) return {Kind::rate, scale};
  if (amount != "b") return {};
  if (word[at] == 'B') return {Kind::rate, scale};
  // A small b means bits only where the writer plainly minded the case.
  const bool is_case_significant = power > 0 && word[0] != lower[0] && word[at + 2] == 's';
  return is_case_significant ? Unit{Kind::rate, scale / 8} : Unit{Kind::rate, scale, power == 3};
}

}  // namespace

const char* get_si_name(Kind kind) {
  const char* names[] = {"", "bytes", "ranks", "pairs", "threads", "s", "B/s", "flop/s", ""};
  return names[static_cast<int>(kind)];
}

Unit parse_short_time_unit(std::string_view lower) {
  if (lower == "min") return {Kind::time, 60};
  return lower == "h" ? Unit{Kind::time, 3600} : Unit{};
}

Unit parse_unit(const std::string& word) {
  if (word.empty() || word.size() > 16) return {};
  const std::string lower = text::lower(word);
  if (is_one_of(lower, {"rank", "ranks", "np", "nproc", "nprocs", "nranks", "proc", "procs",
                        "process", "processes", "task", "tasks", "ntasks", "node", "nodes",
                        "nnodes", "hosts", "pes", "cores"})) {
    return {Kind::ranks};
  }
  if (is_one_of(lower, {"pair", "pairs"})) return {Kind::pairs};
  if (is_one_of(lower, {"thread", "threads", "nthreads"})) return {Kind::threads};
  if (lower == "times") return {Kind::count};
  if (const Unit time = parse_time_unit(lower)) return time;
  return parse_data_unit(word, lower);
}

Unit parse_cell_unit(const std::string& word) {
  const Unit unit = parse_unit(word);
  return unit || word.size() > 3 ? unit : parse_short_time_unit(text::lower(word));
}

std::vector<std::string> split_label(const std::string& label) {
  std::vector<std::string> words;
  for (std::string word : split_tokens(label, " \t_-.,:;#*()[]{}\"'")) {
    for (std::size_t i = 1; i < word.size() && !parse_unit(word); ++i) {
      if (std::islower(static_cast<unsigned char>(word[i - 1])) == 0) continue;
      if (std::isupper(static_cast<unsigned char>(word[i])) == 0) continue;
      words.push_back(word.substr(0, i));
      word.erase(0, i);
      i = 0;
    }
    // "MB_s" and "MB per second".
    const bool per = !words.empty() && text::lower(words.back()) == "per";
    if (words.size() > (per ? 1U : 0U) && is_one_of(text::lower(word), {"s", "sec", "second"})) {
      if (per) words.pop_back();
      if (per || parse_unit(words.back()).kind == Kind::bytes) {
        words.back() += "/S";
        continue;
      }
    }
    words.push_back(word);
  }
  return words;
}

Unit find_measure_unit(const std::vector<std::string>& words) {
  for (std::size_t i = words.size(); i-- > 0;) {
    Unit unit = parse_unit(words[i]);
    // "time/us"
    if (const auto slash = words[i].find('/');
        !unit && slash != std::string::npos &&
        is_one_of(text::lower(words[i].substr(0, slash)), {"t", "time", "latency", "lat"})) {
      unit = parse_unit(words[i].substr(slash + 1));
    }
    // "usec/xfer"
    if (const auto slash = words[i].find('/'); !unit && slash != std::string::npos &&
                                               is_one_of(text::lower(words[i].substr(slash + 1)),
                                                         {"xfer", "op", "call", "iter", "step"})) {
      unit = parse_time_unit(text::lower(words[i].substr(0, slash)));
    }
    if (unit.is_measure()) return unit;
  }
  return {};
}

Unit parse_unit_option(const std::string& option) {
  const Unit unit = parse_unit(normalise_characters(option));
  if (option.empty() || unit.is_measure()) return unit;
  throw Error("--unit " + text::quoted(option) + " is no unit of time or rate; try us or MB/s");
}

}  // namespace pintick::tools::read
