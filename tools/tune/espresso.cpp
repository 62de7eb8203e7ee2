#include <algorithm>
#include <filesystem>
#include <numeric>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/pattern.hpp"
#include "tune/app.hpp"
#include "tune/workspace.hpp"

namespace pintick::tools::tune {
namespace {

// Where the value of one of these options stands among the arguments, or their end.
std::size_t find_option_value(const std::vector<std::string>& arguments,
                              const std::vector<std::string>& names) {
  for (std::size_t i = 1; i + 1 < arguments.size(); ++i) {
    const std::string argument = arguments[i].substr(arguments[i].starts_with("--") ? 1 : 0);
    if (std::ranges::contains(names, argument)) return i + 1;
  }
  return arguments.size();
}

std::size_t find_pool_argument(const std::vector<std::string>& arguments) {
  return find_option_value(arguments, {"-nk", "-npool", "-npools"});
}

// Quantum ESPRESSO's pw.x. Its parameter is nk, the number of pools that share out the k-points.
class Espresso : public App {
 public:
  explicit Espresso(const Request& request) {
    const std::vector<std::string>& arguments = request.program;
    const std::size_t file = find_option_value(arguments, {"-i", "-in", "-inp", "-input"});
    path_ = file < arguments.size() ? arguments[file] : request.standard_input;
    if (path_.empty()) throw Error("--app qe needs the input file; give it as in: pw.x -in si.in");
    input_ = read_input_text(path_);
    if (find_pool_argument(arguments) < arguments.size())
      present_ = parse_positive_integer(arguments[find_pool_argument(arguments)]);
  }

  Protocol protocol() const override {
    Protocol espresso;
    // The line gives the time only to 0.1 s, but is written promptly.
    espresso.step = Pattern("total cpu time spent up to now");
    espresso.lines_before_steps = 1;
    // The first iteration starts from guessed wave functions, and may be repeated.
    espresso.first_step = 2;
    espresso.last_step = 5;
    espresso.answer = Pattern(R"(^!* +total energy += *(\S+))");
    espresso.answer_error = Pattern(R"(estimated scf accuracy *< *(\S+))");
    espresso.k_points = Pattern(R"(number of k points *= *(\d+))");
    espresso.stop_file = setting("prefix", "pwscf") + ".EXIT";
    espresso.unconverged_status = 2;
    return espresso;
  }

  // Without -nk, newer versions choose the pools themselves, which is then the current setting.
  std::vector<Tags> list_choices(const Candidate& candidate,
                                 const Division& division) const override {
    std::vector<Tags> all = {candidate.params};
    if (candidate.params.has("nk")) return all;
    if (present_ > 0) all[0].set("nk", std::to_string(std::gcd(present_, candidate.ranks)));
    if (candidate.ranks == 1) return all;
    for (const int pools : list_k_point_group_counts(candidate.ranks, division.k_points)) {
      all.push_back(candidate.params);
      all.back().set("nk", std::to_string(pools));
    }
    return all;
  }

  std::string check_candidate(const Candidate& candidate, const Division& division) const override {
    return check_k_point_groups("nk", candidate.params.get("nk", "1"), candidate.ranks,
                                division.k_points);
  }

  bool sets(const std::string& param) const override { return param == "nk"; }

  void edit_arguments(std::vector<std::string>& program, const Tags& params) const override {
    if (!params.has("nk")) return;
    if (find_pool_argument(program) == program.size()) program.insert(program.end(), {"-nk", ""});
    program[find_pool_argument(program)] = params.get("nk");
  }

  void relocate(Files& files) const override {
    const std::string pseudo = setting("pseudo_dir", ".");
    const std::string own = make_working_relative_path(path_);
    if (!pseudo.starts_with("..") || own.empty()) return;
    std::string& input = files.try_emplace(own, input_).first->second;
    const std::size_t at = input.find(pseudo, text::lower(input).find("pseudo_dir"));
    if (at != std::string::npos) input.insert(at, std::filesystem::current_path().string() + '/');
  }

  std::string input_file() const override { return path_; }

 private:
  // A quoted value in a namelist. The last one counts, and ! starts a comment.
  std::string setting(const std::string& name, std::string otherwise) const {
    const Pattern pattern("^[^!]*\\b" + name + R"(\s*=\s*['"]([^'"]*))",
                          Pattern::Case::insensitive);
    for (const std::string& line : text::split(input_, '\n')) {
      if (const auto value = pattern.find(line)) otherwise = text::trim(*value);
    }
    return otherwise;
  }

  std::string path_;
  std::string input_;
  int present_ = 0;
};

}  // namespace

std::unique_ptr<App> make_espresso_app(const Request& request) {
  return std::make_unique<Espresso>(request);
}

}  // namespace pintick::tools::tune
