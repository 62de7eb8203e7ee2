// Real VASP runs stand in for launches: the search and VASP's protocol see their LOOP lines.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <numeric>

#include "input_directory.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/stats/summary.hpp"
#include "support/support.hpp"
#include "tune/app.hpp"
#include "tune/search.hpp"

namespace replay {
namespace {

namespace pt = pintick;
namespace tune = pintick::tools::tune;
using Steps = std::vector<double>;

// The rival layouts of one case, build and node count, in the order of the file.
struct Group {
  std::vector<pt::Candidate> layouts;
  std::vector<std::vector<Steps>> runs;

  std::size_t index(const pt::Candidate& layout) const {
    std::size_t i = 0;
    while (i < layouts.size() && !tune::is_same_launch(layouts[i], layout)) ++i;
    return i;
  }

  // Of all its electronic steps. A run that was cut off after a few has no such time.
  double seconds(std::size_t layout) const {
    std::size_t most_steps = 0;
    for (const auto& repeats : runs) most_steps = std::max(most_steps, repeats[0].size());
    std::vector<double> totals;
    for (const Steps& run : runs[layout]) {
      if (2 * run.size() > most_steps)
        totals.push_back(std::accumulate(run.begin(), run.end(), 0.0));
    }
    return totals.empty() ? INFINITY : pt::median(totals);
  }
};

std::map<std::string, Group> read_groups(const std::string& path) {
  std::map<std::string, Group> groups;
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    const std::vector<std::string> cells = pt::text::split(line, '\t');
    Group& group = groups[cells.at(0) + ' ' + cells.at(1) + ' ' + cells.at(2)];
    const pt::Candidate layout{std::stoi(cells.at(3)),
                               std::stoi(cells.at(4)),
                               "",
                               {{"NCORE", cells.at(5)}, {"KPAR", cells.at(6)}}};
    if (group.index(layout) == group.layouts.size()) {
      group.layouts.push_back(layout);
      group.runs.emplace_back();
    }
    Steps& steps = group.runs[group.index(layout)].emplace_back();
    for (const std::string& step : pt::text::split(cells.at(7), ','))
      steps.push_back(std::stod(step));
  }
  return groups;
}

// A layout's recorded runs take turns.
class Replay : public tune::TrialRunner {
 public:
  Replay(const Group& group, const tune::Protocol& protocol)
      : group_(group), protocol_(protocol), launches_(group.layouts.size()) {}

  std::optional<pt::Trial> launch(const pt::Candidate& layout, double cap, bool confirms) override {
    const std::size_t i = group_.index(layout);
    pt::Trial trial{layout, {}, pt::TrialStatus::capped, confirms};
    tune::Observer observer(protocol_);
    observer.read("free energy    TOTEN  =  -1.0 eV", 0);
    for (const double step : group_.runs[i][launches_[i]++ % group_.runs[i].size()]) {
      // The stop file is written during the step after the last timed one, which still runs.
      const bool stopping = observer.is_satisfied();
      trial.wall_seconds += step;
      if (stopping) break;
      if (trial.wall_seconds > cap) {
        spent += trial.wall_seconds = cap;
        return trial;
      }
      observer.read(pt::text::format("LOOP:  cpu time 0: real time %f", step), trial.wall_seconds);
    }
    spent += trial.wall_seconds;
    observer.evaluate(trial, reference_ ? &*reference_ : nullptr);
    if (!reference_ && trial.status == pt::TrialStatus::done) reference_ = trial;
    return trial;
  }
  double get_remaining_seconds() override { return INFINITY; }

  double spent = 0;

 private:
  const Group& group_;
  const tune::Protocol& protocol_;
  std::vector<std::size_t> launches_;
  std::optional<pt::Trial> reference_;
};

struct Score {
  int groups = 0;
  int good = 0;
  double spent = 0;
  double searching = 0;
  double grid = 0;
};

}  // namespace

TEST_CASE("replayed on real VASP runs, the pick is within 3% of the best layout") {
  const std::string corpus = support::corpus();
  if (corpus.empty()) return;
  const std::map<std::string, Group> groups = read_groups(corpus + "/vasp/runs.tsv");
  const InputDirectory directory(tune::Files{{"INCAR", ""}});
  const tune::Protocol protocol = tune::make_vasp_app()->protocol();
  std::map<std::string, Score> scores;
  for (const auto& [name, group] : groups) {
    if (group.layouts.size() < 4) continue;
    Replay runner(group, protocol);
    tune::Search search(group.layouts, {});
    search.run(runner);
    const pt::Tuning tuning = search.result();
    double best = INFINITY;
    double grid = 0;
    for (std::size_t i = 0; i < group.layouts.size(); ++i) {
      best = std::min(best, group.seconds(i));
      grid += std::isinf(group.seconds(i)) ? 0 : group.seconds(i);
    }
    for (Score* score : {&scores["all"], &scores[name.substr(0, name.find(' '))]}) {
      ++score->groups;
      score->good += tuning.best && group.seconds(group.index(*tuning.best)) <= 1.03 * best ? 1 : 0;
      score->spent += runner.spent;
      score->grid += grid;
      for (const pt::Trial& trial : tuning.trials)
        score->searching += trial.confirms ? 0 : trial.wall_seconds;
    }
  }
  for (const auto& entry : scores) {
    const Score& score = entry.second;
    MESSAGE(entry.first, ": ", score.good, " of ", score.groups, " picks were good, in ",
            pt::text::percent(score.spent / score.grid), " of a full grid's time, and ",
            pt::text::percent(score.searching / score.grid), " before confirming");
  }
  REQUIRE(scores["all"].groups > 0);
  CHECK(scores["all"].good >= 0.85 * scores["all"].groups);
}

}  // namespace replay
