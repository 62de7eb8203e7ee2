#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>

#include "pintick/base/text.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "tune/app.hpp"

namespace pintick::tools::tune {
namespace {

// Visits each "TAG = VALUE" of an INCAR with its tag in lower case, and returns the text without
// those for which `keep` gave false. Semicolons part them, and # or ! starts a comment.
template <class Keep>
std::string filter_incar(const std::string& incar, Keep keep) {
  std::vector<std::string> lines = text::split(incar, '\n');
  for (std::string& line : lines) {
    const std::size_t comment = std::min(line.find_first_of("#!"), line.size());
    std::vector<std::string> kept;
    for (const std::string& statement : text::split(line.substr(0, comment), ';')) {
      const std::size_t sign = statement.find('=');
      if (sign == std::string::npos || keep(text::lower(text::trim(statement.substr(0, sign))),
                                            text::trim(statement.substr(sign + 1)))) {
        kept.push_back(statement);
      }
    }
    line = text::join(kept, ";") + line.substr(comment);
  }
  return text::join(lines, "\n");
}

// The name under which the user gave a tag, in whatever case; the tag itself if they did not.
std::string find_param_name(const Tags& params, const std::string& tag) {
  for (const auto& param : params) {
    if (text::lower(param.name) == text::lower(tag)) return param.name;
  }
  return tag;
}

// Whether a tag, in lower case, asks for phonons or a response function. VASP then changes its
// k-point set after the first SCF cycle, and aborts if NCORE > 1. A trial stops too early to see
// it.
bool forbids_ncore(const std::string& tag, const std::string& value) {
  static const Pattern settings(
      R"(^(ibrion=\+?0*[5-8]\>|(lepsilon|lcalceps|lcalcpol|lberry|lpead|lchimag|loptics|elph_run)=\.?t|)"
      R"(efield_pead=.*[1-9]|algo=["']?(chi|[a-z]*gw|g0w0|bse|tdhf|timeev|acfdt|c?rpa)))",
      Pattern::Case::insensitive);
  return settings.find(tag + '=' + value).has_value();
}

// Ranks are k-point groups (KPAR) times band groups (NPAR) times NCORE.
class Vasp : public App {
 public:
  Vasp() : incar_(read_input_text("INCAR")) {
    filter_incar(incar_, [&](const std::string& tag, const std::string& value) {
      // VASP takes the first, and anything may follow a value.
      const int number = parse_positive_integer(value.substr(0, value.find_first_of(" \t")));
      values_.try_emplace(tag, value);
      if (number > 0 && !present_.has(tag)) present_.set(tag, number);
      return true;
    });
  }

  Protocol protocol() const override {
    Protocol vasp;
    vasp.file = "OUTCAR";
    vasp.step = Pattern(R"(LOOP:.*real time *(\S+))");
    // By default the first five steps are not self-consistent, and cost far less in a hybrid run.
    vasp.first_step = 6;
    vasp.last_step = 9;
    vasp.answer = Pattern(R"(TOTEN *= *(\S+))");
    vasp.answer_error = Pattern(R"(total energy-change \(2\. order\) *: *([^ (]+))");
    vasp.k_points = Pattern(R"(NKPTS *= *(\d+))");
    vasp.stop_file = "STOPCAR";
    vasp.stop_text = "LABORT = .TRUE.\n";
    return vasp;
  }

  std::vector<Tags> list_choices(const Candidate& candidate,
                                 const Division& division) const override {
    const Tags& given = candidate.params;
    const std::string kpar = find_param_name(given, "KPAR");
    const std::string ncore = find_param_name(given, "NCORE");
    std::vector<int> group_counts = {parse_positive_integer(given.get(kpar))};
    if (!given.has(kpar)) {
      group_counts = list_k_point_group_counts(candidate.ranks, division.k_points);
      group_counts.insert(group_counts.begin(), std::gcd(present_.get("kpar", 1), candidate.ranks));
    }
    std::vector<Tags> all;
    for (const int groups : group_counts) {
      Tags params = given;
      if (!given.has(kpar)) params.set(kpar, std::to_string(groups));
      // Threads switch NCORE off, and NPAR says the same as NCORE in another way.
      if (candidate.threads > 1) params.set(ncore, "1");
      if (params.has(ncore) || params.has(find_param_name(given, "NPAR"))) {
        all.push_back(params);
        continue;
      }
      const int group_ranks = std::max(candidate.ranks / std::max(groups, 1), 1);
      std::vector<int> counts = list_ncore_values(group_ranks, division.ranks_per_node);
      // The others stay, so that the user is told why they are left out.
      if (!find_ncore_conflict(given).empty()) counts.insert(counts.begin(), 1);
      for (const int cores : counts) {
        params.set(ncore, std::to_string(cores));
        all.push_back(params);
      }
    }
    return all;
  }

  std::string check_candidate(const Candidate& candidate, const Division& division) const override {
    const Tags& params = candidate.params;
    const std::string kpar = params.get(find_param_name(params, "KPAR"));
    std::string cause = check_k_point_groups("KPAR", kpar, candidate.ranks, division.k_points);
    for (const std::string tag : {"NCORE", "NPAR"}) {
      const int count = parse_positive_integer(params.get(find_param_name(params, tag), "1"));
      if (cause.empty() &&
          (count == 0 || candidate.ranks / parse_positive_integer(kpar) % count != 0))
        cause = tag + " must divide the ranks of a k-point group";
    }
    if (!cause.empty()) return cause;
    const int group_ranks = candidate.ranks / parse_positive_integer(kpar);
    const std::string npar = find_param_name(params, "NPAR");
    const int ncore =
        params.has(npar)
            ? group_ranks / parse_positive_integer(params.get(npar))
            : parse_positive_integer(params.get(find_param_name(params, "NCORE"), "1"));
    const std::string conflict = find_ncore_conflict(params);
    return ncore > 1 && !conflict.empty() ? conflict + " needs NCORE = 1" : "";
  }

  bool sets(const std::string&) const override { return true; }

  void edit_files(Files& files, const Tags& params) const override {
    std::string& incar = files.try_emplace("INCAR", incar_).first->second;
    const auto is_set = [&](const std::string& tag) {
      return params.has(find_param_name(params, tag));
    };
    incar = filter_incar(incar, [&](const std::string& tag, const std::string&) {
      return !is_set(tag) && !(tag == "npar" && is_set("ncore")) &&
             !(tag == "ncore" && is_set("npar"));
    });
    if (!incar.empty() && incar.back() != '\n') incar += '\n';
    for (const auto& param : params) incar += tools::format("{} = {}\n", param.name, param.value);
  }

  std::string input_file() const override { return "INCAR"; }

 private:
  // The setting that rules out NCORE > 1, as "IBRION = 6". Empty if there is none.
  std::string find_ncore_conflict(const Tags& params) const {
    std::map<std::string, std::string> values = values_;
    for (const auto& param : params) values[text::lower(param.name)] = param.value;
    for (const auto& [tag, pattern] : values) {
      const std::string value = expand_placeholders(pattern, params);
      if (!forbids_ncore(tag, value)) continue;
      std::string name = tag;
      for (char& c : name) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
      return name + " = " + value;
    }
    return "";
  }

  // The nearest to the current NCORE, and then divisors that keep a band on one node, each at most
  // half of the one before.
  std::vector<int> list_ncore_values(int group_ranks, int ranks_per_node) const {
    const int present = present_.has("npar") ? std::max(group_ranks / present_.get("npar"), 1)
                                             : present_.get("ncore", 1);
    std::vector<int> counts = {std::gcd(present, group_ranks)};
    const int most = std::gcd(group_ranks, ranks_per_node);
    for (int cores = most; cores >= 1; cores /= 2) {
      while (most % cores != 0) --cores;
      counts.push_back(cores);
    }
    return counts;
  }

  std::string incar_;
  Named<int> present_;
  std::map<std::string, std::string> values_;  // By tag, in lower case.
};

}  // namespace

std::unique_ptr<App> make_vasp_app() { return std::make_unique<Vasp>(); }

}  // namespace pintick::tools::tune
