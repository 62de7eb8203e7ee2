#include "study/workload.hpp"

#include <map>
#include <utility>

#include "pintick/base/text.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

namespace pintick::tools {
namespace {

// The name of a tag or an option whose value differs between the repeats of one launch.
bool is_repeat_label(const std::string& name) {
  return is_one_of(text::lower(name), {"run", "rep", "repeat", "launch", "trial", "sample", "seed",
                                       "id", "job", "date", "host"});
}

bool is_output_option(const std::string& option) {
  return is_one_of(option, {"o", "out", "output", "outdir", "outfile", "log", "logfile"}) ||
         option.starts_with("output-") || option.starts_with("log-");
}

bool is_decomposition_option(const std::string& option) {
  return option.ends_with("threads") ||
         is_one_of(option, {"nk", "npool", "npools", "ndiag", "ntomp", "ntmpi", "npme", "np",
                            "ranks", "procs", "px", "py", "pz"});
}

// A command, parted by what each word is for.
struct CommandParts {
  std::string program;
  std::vector<std::string> problem;
  Tags settings;

  explicit CommandParts(const Report& launch) {
    const std::vector<std::string> words =
        split_tokens(launch.launch ? launch.launch->command : std::string());
    if (!words.empty()) program = words[0].substr(words[0].rfind('/') + 1);
    for (std::size_t i = 1; i < words.size(); ++i) {
      const std::string& word = words[i];
      const std::size_t sign = word.find('=');
      const bool joined = sign != std::string::npos;
      const bool has_separate_value =
          word[0] == '-' && i + 1 < words.size() && words[i + 1][0] != '-';
      std::string option = joined || has_separate_value ? text::lower(word.substr(0, sign)) : "";
      option.erase(0, option.find_first_not_of('-'));
      if (!is_decomposition_option(option) && !is_output_option(option) &&
          !is_repeat_label(option)) {
        problem.push_back(word);
        continue;
      }
      const std::string value = joined ? word.substr(sign + 1) : words[++i];
      if (is_decomposition_option(option)) settings.set(option, value);
    }
  }
};

}  // namespace

std::string Workload::name() const { return text::trim(program + ' ' + problem); }

std::vector<Workload> group_workloads(const std::vector<const Report*>& launches) {
  std::vector<Workload> all;
  std::map<std::string, std::size_t> index;
  for (const Report* launch : launches) {
    const CommandParts command(*launch);
    std::string problem = launch->about.problem;
    if (problem.empty()) problem = text::join(command.problem, " ");
    if (launch->launch) problem = launch->launch->tags.get("problem", problem);
    const Workload own{command.program, problem};
    const auto [entry, added] = index.try_emplace(own.name(), all.size());
    if (added) all.push_back(own);
    all[entry->second].launches.push_back(launch);
  }
  return all;
}

Tags get_settings(const Report& launch) {
  Tags settings = CommandParts(launch).settings;
  if (!launch.launch) return settings;
  for (const auto& tag : launch.launch->tags) {
    // A tag without a value differs from none.
    if (!is_repeat_label(tag.name)) settings.set(tag.name, tag.value.empty() ? "yes" : tag.value);
  }
  return settings;
}

Tags select_settings(const Report& launch, const std::vector<std::string>& varied) {
  const Tags all = get_settings(launch);
  Tags distinct;
  for (const std::string& name : varied) {
    if (all.has(name)) distinct.set(name, all.get(name));
  }
  return distinct;
}

std::vector<std::string> list_varied_settings(const std::vector<const Report*>& launches) {
  // By name, the first value and how many launches have it.
  std::map<std::string, std::pair<std::string, std::size_t>> firsts;
  for (const Report* launch : launches) {
    for (const auto& setting : get_settings(*launch)) {
      auto& first = firsts.try_emplace(setting.name, setting.value, 0).first->second;
      if (first.first == setting.value) ++first.second;
    }
  }
  std::vector<std::string> varied;
  for (const auto& first : firsts) {
    if (first.second.second < launches.size()) varied.push_back(first.first);
  }
  return varied;
}

std::string format_settings(const Tags& settings) {
  std::string all;
  for (const auto& setting : settings) all += tools::format(" {}={}", setting.name, setting.value);
  return text::trim(all);
}

}  // namespace pintick::tools
