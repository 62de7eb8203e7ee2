#pragma once

#include <cmath>
#include <optional>
#include <set>
#include <string>

#include "html/bars.hpp"
#include "html/series_kinds.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "support/format.hpp"
#include "tune/candidates.hpp"
#include "tune/catalogue/tuning.hpp"

// What `pintick tune` found, and the launches that show it.
namespace pintick::tools::html {

class TuningFigures {
 public:
  TuningFigures(Figures& figures, const Tuning& tuning)
      : figures_(figures),
        tuning_(tuning),
        baseline_(tuning.candidates.empty() ? "" : tune::format_candidate(tuning.candidates[0])),
        best_(format_name(tuning.best)),
        verdicts_(marks({catalogue::FasterLaunch::id, catalogue::NoGain::id})) {}

  // The answer, and the line to paste.
  std::string lead() const {
    if (best_.empty()) return "";
    std::string verdict = "The best launch is " + best_;
    if (best_ == baseline_) {
      verdict = "Keep your present launch, " + best_ + ": nothing proved faster.";
    } else if (tuning_.gain) {
      const Gain& gain = *tuning_.gain;
      verdict += tools::format(": {:.2f} times as fast as {} (95% interval {:.2f} to {:.2f}).",
                               gain.value, baseline_, gain.low, gain.high);
    } else {
      verdict += ", but its gain is not confirmed.";
    }
    const std::string inputs = figures_.report.about.inputs;
    return render_with_class("p", "verdict", escape(verdict)) +
           (tuning_.command.empty()
                ? ""
                : render_remark("In the job script" +
                                (inputs.empty() ? ":" : ", with the input as in " + inputs + ':')) +
                      render_with_class("pre", "command", escape(tuning_.command)));
  }

  std::string str() const {
    const std::string first = ranking();
    return first + confirmation();
  }

 private:
  static std::string format_name(const std::optional<Candidate>& candidate) {
    return candidate ? tune::format_candidate(*candidate) : "";
  }

  Marks marks(std::initializer_list<const char*> ids) const {
    return figures_.find_by_id(ids, figures_.report.about.tuning_file);
  }

  const char* get_colour(const std::string& name) const {
    return name == best_ ? "c2" : name == baseline_ ? "c1" : "c0";
  }

  std::string get_role(const std::string& name, const std::string& more) const {
    std::vector<std::string> roles;
    if (name == best_) roles.emplace_back("the best");
    if (name == baseline_) roles.emplace_back("your present launch");
    if (!more.empty()) roles.push_back(more);
    return text::join(roles, ", ");
  }

  Bar ranked(const Point& point) const {
    using namespace catalogue;
    const bool tied = point.metrics->tied.value_or(0) > 0;
    Bar bar{point.label,
            {{get_colour(point.label), point.value}},
            {text::seconds(point.value), std::to_string(point.samples.value_or(1)),
             text::rounded(point.metrics->core_hours.value_or(NAN))},
            point.label == best_ ? verdicts_ : Marks(),
            get_role(point.label, tied ? "tied in the search" : ""),
            point.low,
            point.high};
    if (tied) bar.marks = joined(bar.marks, marks({Tie::id}));
    if (point.label == format_name(tuning_.cheapest))
      bar.marks = joined(bar.marks, marks({Cheapest::id}));
    return bar;
  }

  std::string ranking() const {
    using namespace catalogue;
    const Report& report = figures_.report;
    const std::string timed = report.about.timed;
    BarChart chart{"Time by candidate" + (timed.empty() ? "" : ", timing " + timed),
                   {"ranks x threads", "time", "launches", "core-hours"}};
    chart.wide = true;
    std::set<std::string> listed;
    for (const Series& series : report.series) {
      if (get_topic(report, series) != Topic::tuning) continue;
      for (const Point& point : series.points) {
        listed.insert(point.label);
        chart.bars.push_back(ranked(point));
      }
    }
    // A candidate without a time has no bar.
    const auto add = [&](const Candidate& candidate, const std::string& why, const Marks& own) {
      const std::string name = tune::format_candidate(candidate);
      if (!listed.insert(name).second) return;
      chart.bars.push_back({name,
                            {},
                            {"-", "-", "-"},
                            figures_.find_by_message(own, name + " ("),
                            get_role(name, why)});
    };
    chart.marks = marks({FailedTrial::id, NotTried::id});
    for (const Trial& trial : tuning_.trials) {
      if (trial.status != TrialStatus::done)
        add(trial.candidate, name(trial.status) + (": " + trial.reason), chart.marks);
    }
    for (const Candidate& candidate : tuning_.candidates) add(candidate, "not tried", {});
    chart.below =
        render_remark("Shorter is better. The line spans a candidate's launches.") + trials();
    return draw(figures_, chart);
  }

  std::string trials() const {
    std::string rows;
    for (const Trial& trial : tuning_.trials) {
      rows += table_row(render_text_cells("td", {tune::format_candidate(trial.candidate),
                                                 text::seconds(trial.seconds.value_or(NAN)),
                                                 name(trial.status), trial.answer, trial.log}));
    }
    if (rows.empty()) return "";
    return render_collapsed(
        "Every launch, in order",
        table(render_text_cells("th", {"candidate", "time", "status", "answer", "log"}), rows));
  }

  std::string confirmation() const {
    BarChart chart{"The fresh launches that measure the gain", {"in order", "time"}};
    for (const Trial& trial : tuning_.trials) {
      if (!trial.confirms || !trial.seconds) continue;
      const std::string name = tune::format_candidate(trial.candidate);
      chart.bars.push_back(
          {name, {{get_colour(name), *trial.seconds}}, {text::seconds(*trial.seconds)}});
    }
    chart.marks = verdicts_;
    chart.below =
        render_remark("The search favours a lucky candidate, so its own times do not count here.");
    return draw(figures_, chart);
  }

  Figures& figures_;
  const Tuning& tuning_;
  std::string baseline_;
  std::string best_;
  Marks verdicts_;
};

}  // namespace pintick::tools::html
