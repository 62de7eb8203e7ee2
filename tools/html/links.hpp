#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "html/bars.hpp"
#include "html/matrix.hpp"
#include "html/series_bars.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/stats/summary.hpp"
#include "support/format.hpp"

// The paths between hosts, and between the CPUs of one host.
namespace pintick::tools::html {

// Healthy links scatter by less.
inline constexpr double outlier_factor = 1.1;

// Weighs each entry by how many times slower than the median it is.
inline void shade_by_median(Matrix& matrix) {
  std::vector<double> values;
  for (const Matrix::Entry& entry : matrix.entries) values.push_back(entry.value);
  if (values.empty()) return;
  const double middle = median(values);
  for (Matrix::Entry& entry : matrix.entries)
    entry.weight = matrix.unit == "s" ? entry.value / middle : middle / entry.value;
  matrix.title += ", median " + text::quantity(middle, matrix.unit);
  matrix.shades = {
      {0, "f4", "over 4× faster: ", true},           {1 / 4.0, "f3", "over 2.5× faster: ", true},
      {1 / 2.5, "f2", "over 1.5× faster: "},         {1 / 1.5, "f1", "over 1.1× faster: "},
      {1 / outlier_factor, "h0", "as the median: "}, {outlier_factor, "h1", "over 1.1× slower: "},
      {1.25, "h2", "over 1.25× slower: "},           {1.5, "h3", "over 1.5× slower: ", true},
      {2.5, "h4", "over 2.5× slower: ", true}};
}

class LinkFigures {
 public:
  explicit LinkFigures(Figures& figures) : figures_(figures), links_(figures.report.links) {
    for (const Link& link : links_) {
      row_.emplace(link.from, 0);
      row_.emplace(link.to, 0);
    }
    for (const auto& entry : row_) hosts_.push_back(entry.first);
    std::sort(hosts_.begin(), hosts_.end(), precedes_in_host_order);
    for (std::size_t i = 0; i < hosts_.size(); ++i) row_[hosts_[i]] = i;
    names_ = remove_domain(hosts_);
  }

  std::string str() const {
    const std::string file = figures_.report.about.links_file;
    const std::string suffix = file.empty() ? "" : " in " + file;
    Matrix bandwidth{"Link bandwidth" + suffix, "B/s", names_, "host"};
    Matrix latency{"Link latency" + suffix, "s", names_, "host"};
    Names lists(hosts_.size());
    for (const Link& link : links_) {
      const double forward = link.forward_bandwidth.value_or(link.bandwidth);
      const double back = link.back_bandwidth.value_or(link.bandwidth);
      const auto add = [&](std::size_t from, std::size_t to, double sends, double receives) {
        if (drawn(sends) > 0) bandwidth.entries.push_back({from, to, sends});
        if (drawn(link.latency) > 0) latency.entries.push_back({from, to, link.latency});
        const auto cell = [](double value, const char* unit) {
          return '\t' + (value > 0 ? text::quantity(value, unit) : "-");
        };
        lists[from] += names_[to] + cell(link.latency, "s") +
                       (link.forward_bandwidth ? cell(sends, "B/s") + cell(receives, "B/s")
                                               : cell(sends, "B/s")) +
                       '\n';
      };
      add(row_.at(link.from), row_.at(link.to), forward, back);
      add(row_.at(link.to), row_.at(link.from), back, forward);
    }
    const bool both_ways = !links_.empty() && links_[0].forward_bandwidth;
    for (std::string& list : lists)
      list.insert(0, both_ways ? "partner\tlatency\tto it\tfrom it\n" : "partner\tlatency\trate\n");
    bandwidth.below = render_remark(both_ways ? "A row sends, and a column receives."
                                              : "A pair has one figure for both ways.");
    (bandwidth.entries.empty() ? latency : bandwidth).below +=
        make_row_lists("The links of each host", "host", hosts_, lists);
    const std::string first = picture(std::move(bandwidth));
    return first + picture(std::move(latency));
  }

 private:
  // A finding belongs to the matrix of the figure that it gives.
  std::string picture(Matrix matrix) const {
    using namespace catalogue;
    shade_by_median(matrix);
    matrix.marks = figures_.find_by_id({NetworkTiers::id, PassingCongestion::id},
                                       figures_.report.about.links_file);
    for (const std::size_t mark :
         figures_.find_by_id({SlowLink::id}, figures_.report.about.links_file)) {
      const Finding& finding = figures_.report.findings[mark];
      const bool late = finding.message.find("latency") != std::string::npos;
      const bool narrow = !late || finding.message.find("B/s") != std::string::npos;
      if (!(matrix.unit == "s" ? late : narrow)) continue;
      matrix.marks.push_back(mark);
      for (const std::string& host : finding.hosts) {
        if (row_.contains(host)) matrix.blamed[row_.at(host)].push_back(mark);
      }
      outline(mark, matrix);
    }
    return draw(figures_, matrix);
  }

  // Only the links that are slow: those of one pair, and only one way if the finding says which.
  void outline(std::size_t mark, Matrix& matrix) const {
    const Finding& finding = figures_.report.findings[mark];
    const auto says = [&](const std::string& words) {
      return matrix.unit != "s" && finding.message.find(words) != std::string::npos;
    };
    if (finding.hosts.empty()) return;
    const std::string& a = finding.hosts.front();
    const std::string& b = finding.hosts.back();
    if (!row_.contains(a) || !row_.contains(b)) return;
    const bool pair = a != b;
    const bool there = says(pair ? tools::format(" from {} to {} ", a, b) : " when it sends");
    const bool back = says(pair ? tools::format(" from {} to {} ", b, a) : " when it receives");
    const auto partner = pair ? std::optional(row_.at(b)) : std::nullopt;
    if (there || !back) matrix.outlines.push_back({mark, row_.at(a), partner});
    if (back || (pair && !there)) matrix.outlines.push_back({mark, partner, row_.at(a)});
  }

  Figures& figures_;
  const std::vector<Link>& links_;
  std::map<std::string, std::size_t> row_;
  Names hosts_;
  Names names_;
};

// Latency between cores comes as one series for each CPU, whose labels say what a pair shares.
inline std::string render_core_figures(Figures& figures, const std::vector<std::size_t>& sources,
                                       const std::string& file, const std::string& anchor) {
  const std::string suffix = file.empty() ? "" : " in " + file;
  Matrix matrix{"Latency between cores" + suffix, "s", {}, anchor};
  const auto get_cpu = [](double number) {
    return static_cast<int>(std::fmin(drawn(number), max_cpus));
  };
  const auto each_pair = [&](const auto& visit) {
    for (const std::size_t index : sources) {
      const Series& series = figures.report.series[index];
      const int from = get_cpu(series.tags.from_cpu.value_or(0));
      for (const Point& point : series.points) {
        if (drawn(point.value) > 0) visit(from, get_cpu(point.x), point);
      }
    }
  };
  std::map<int, std::size_t> rows;
  each_pair([&](int from, int to, const Point&) { rows[from] = rows[to] = 0; });
  for (auto& [cpu, row] : rows) {
    row = matrix.names.size();
    matrix.names.push_back("CPU " + std::to_string(cpu));
  }
  Names lists(rows.size());
  std::map<std::string, std::vector<double>> by_relation;
  each_pair([&](int from, int to, const Point& point) {
    by_relation[point.label].push_back(point.value);
    for (const auto& [row, column] : {std::pair(rows[from], rows[to]), {rows[to], rows[from]}}) {
      matrix.entries.push_back({row, column, point.value});
      lists[row] += tools::format("{}\t{}\t{}\n", matrix.names[column], text::seconds(point.value),
                                  point.label);
    }
  });
  shade_by_median(matrix);
  matrix.below = make_row_lists("The partners of each CPU", anchor, matrix.names, lists);
  for (const std::size_t index : sources)
    matrix.marks = joined(std::move(matrix.marks), figures.find_by_series(index));

  BarChart chart{"Latency by what two cores share" + suffix, {"pair", "median", "pairs"}};
  for (const auto& [relation, values] : by_relation) {
    const Summary spread = summarise(values);
    chart.bars.push_back({relation.empty() ? "any" : relation,
                          {{"c0", spread.median}},
                          {text::seconds(spread.median), std::to_string(values.size())},
                          {},
                          "",
                          spread.min,
                          spread.max});
  }
  std::sort(chart.bars.begin(), chart.bars.end(),
            [](const Bar& a, const Bar& b) { return a.length() < b.length(); });
  chart.below = render_remark("The line runs from the quickest pair to the slowest.");
  // From one CPU alone, the matrix would be nearly empty.
  const std::string first =
      sources.size() > 1
          ? draw(figures, matrix)
          : draw(figures,
                 render_series_chart(figures, figures.report.series[sources[0]], matrix.marks));
  return first + draw(figures, chart);
}

inline std::string render_link_figures(Figures& figures) {
  const Report& report = figures.report;
  std::map<std::string, std::vector<std::size_t>> by_file;
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    if (get_topic(report, report.series[i]) == Topic::cores)
      by_file[report.series[i].tags.file].push_back(i);
  }
  std::string out = LinkFigures(figures).str();
  for (const auto& [file, sources] : by_file)
    out += render_core_figures(figures, sources, file, tools::format("cpu{}-", sources[0]));
  return out;
}

}  // namespace pintick::tools::html
