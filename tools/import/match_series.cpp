#include "import/match_series.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "pintick/stats/summary.hpp"
#include "support/format.hpp"

namespace pintick::tools::compare {
namespace {

Runs combine_runs(const std::vector<const Series*>& runs) {
  Runs combined{{runs[0]->name, runs[0]->x, runs[0]->unit}, runs.size()};
  combined.series.description = runs[0]->description;
  combined.series.tags = runs[0]->tags;
  combined.series.tags.run.clear();
  std::map<PointKey, std::vector<const Point*>> points;
  for (const Series* run : runs) {
    for (const Point& p : run->points) {
      if (p.value > 0 && std::isfinite(p.x)) points[make_point_key(*run, p)].push_back(&p);
    }
  }
  for (const auto& entry : points) {
    const Point& first = *entry.second[0];
    Point point{first.x, 0, first.value, first.value, first.label};
    std::vector<double> values;
    for (const Point* p : entry.second) {
      values.push_back(p->value);
      point.low = std::min({point.low, p->value, p->low > 0 ? p->low : p->value});
      point.high = std::max({point.high, p->value, p->high});
    }
    point.value = median(values);
    if (values.size() == 1) {
      point.confidence = first.confidence;
      point.samples = first.samples;
      point.interval = first.interval;
    } else {
      point.samples = values.size();
      point.interval = IntervalKind::range;
    }
    combined.series.points.push_back(point);
  }
  return combined;
}

}  // namespace

PointKey make_point_key(const Series& series, const Point& point) {
  // In a size sweep, a label only says how the point came to be measured.
  return {series.x == "host" ? 0 : point.x, series.x == "bytes" ? "" : point.label};
}

std::string make_series_key(const Series& series, Match match) {
  std::string key = series.x + '\n' + series.unit;
  if (match == Match::axes) return key;
  const Description& description = series.description;
  // Tools that do not say reuse their buffers.
  key += '\n' + records_detail::get_benchmark_name(series) +
         (description.buffers == BufferUse::rotating ? "\nrotating" : "\nreused");
  if (match == Match::benchmark) return key;
  // These say where a run came from, or are in the key already.
  const std::set<std::string> ignored = {"tool",         "run",    "file",    "path",
                                         "guessed_from", "shared", "between", "buffers"};
  // Sorted, since the order of the tags depends on what wrote the series.
  std::set<std::string> settings;
  for (const auto& tag : series.tags) {
    if (!ignored.contains(tag.name)) settings.insert(tools::format("\n{}={}", tag.name, tag.value));
  }
  for (const std::string& setting : settings) key += setting;
  return key;
}

std::vector<Runs> group_runs(const Report& report) {
  std::map<std::string, std::size_t> index;
  std::vector<std::vector<const Series*>> groups;
  for (const Series& series : report.series) {
    const auto [entry, added] =
        index.try_emplace(make_series_key(series, Match::all_tags), groups.size());
    if (added) groups.emplace_back();
    groups[entry->second].push_back(&series);
  }
  std::vector<Runs> all;
  all.reserve(groups.size());
  for (const auto& group : groups) all.push_back(combine_runs(group));
  return all;
}

std::vector<std::pair<Runs*, Runs*>> match_runs(std::vector<Runs>& a, std::vector<Runs>& b) {
  std::vector<std::pair<Runs*, Runs*>> pairs;
  for (const Match match : {Match::all_tags, Match::benchmark, Match::axes}) {
    if (match == Match::axes && !pairs.empty()) break;
    std::map<std::string, std::vector<Runs*>> left;
    std::map<std::string, std::vector<Runs*>> right;
    for (Runs& runs : a) {
      if (!runs.matched) left[make_series_key(runs.series, match)].push_back(&runs);
    }
    for (Runs& runs : b) {
      if (!runs.matched) right[make_series_key(runs.series, match)].push_back(&runs);
    }
    for (Runs& runs : a) {
      const std::string key = make_series_key(runs.series, match);
      if (runs.matched || left[key].size() != 1 || right[key].size() != 1) continue;
      runs.matched = right[key][0]->matched = true;
      pairs.emplace_back(&runs, right[key][0]);
    }
  }
  return pairs;
}

}  // namespace pintick::tools::compare
