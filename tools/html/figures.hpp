#pragma once

#include <algorithm>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "html/markup.hpp"
#include "pintick/base/text.hpp"
#include "pintick/records/report.hpp"
#include "support/format.hpp"

namespace pintick::tools::html {

// Findings, by their index in the report.
using Marks = std::vector<std::size_t>;

inline Marks joined(Marks marks, const Marks& more) {
  marks.insert(marks.end(), more.begin(), more.end());
  return marks;
}

// The figures of one page, and the links between them and its findings.
class Figures {
 public:
  explicit Figures(const Report& shown) : report(shown), shown_in_(shown.findings.size()) {
    for (std::size_t i = 0; i < report.findings.size(); ++i) {
      const Finding& finding = report.findings[i];
      // With one curve, a finding need not say which it means.
      const bool implied = report.series.size() == 1 && finding.at;
      if (finding.series || implied)
        by_series_[static_cast<std::size_t>(finding.series.value_or(0))].push_back(i);
      by_id_[finding.id].push_back(i);
    }
  }

  const Report& report;

  Marks find_by_series(std::size_t series) const {
    const auto found = by_series_.find(series);
    return found == by_series_.end() ? Marks() : found->second;
  }

  // The findings from `file`, or from any file if that is empty.
  Marks find_by_id(std::initializer_list<const char*> ids, const std::string& file = "") const {
    // Each is held against every row of a figure.
    constexpr std::size_t most = 256;
    Marks marks;
    for (const char* id : ids) {
      const auto found = by_id_.find(id);
      if (found == by_id_.end()) continue;
      for (const std::size_t i : found->second) {
        if (file.empty() || report.findings[i].message.starts_with(file + ": ")) marks.push_back(i);
      }
    }
    marks.resize(std::min(marks.size(), most));
    return marks;
  }

  // A finding has no field for its region or its rank, so those are looked for in its message. The
  // words must not be the end of a longer name.
  Marks find_by_message(const Marks& marks, const std::string& words) const {
    Marks kept;
    for (const std::size_t i : marks) {
      if ((' ' + report.findings[i].message).find(' ' + words) != std::string::npos)
        kept.push_back(i);
    }
    return kept;
  }

  Marks find_by_host(const Marks& marks, const std::string& host) const {
    Marks kept;
    for (const std::size_t i : marks) {
      const std::vector<std::string>& hosts = report.findings[i].hosts;
      if (std::ranges::contains(hosts, host)) kept.push_back(i);
    }
    return kept;
  }

  Marks at(const Marks& marks, double x) const {
    Marks kept;
    for (const std::size_t i : marks) {
      if (report.findings[i].at == x) kept.push_back(i);
    }
    return kept;
  }

  // Whether one of them is a warning or an error.
  bool is_warning(const Marks& marks) const {
    return std::ranges::any_of(
        marks, [this](std::size_t i) { return report.findings[i].severity != Severity::note; });
  }

  // The findings' numbers, as links to their text.
  std::string render_badges(Marks marks) const {
    constexpr std::size_t most = 16;
    deduplicate(marks);
    marks.resize(std::min(marks.size(), most));
    std::string out;
    for (const std::size_t i : marks) {
      out += ' ' + render_element("a",
                                  tools::format("{} title=\"{}\"", make_link_attributes(i, "badge"),
                                                escape(summary(i))),
                                  std::to_string(i + 1));
    }
    return out;
  }

  std::string render_svg_badge(std::size_t finding, double x, double y) const {
    return render_element(
        "a", make_link_attributes(finding, "mark"),
        tools::format("{}<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"9\"/>{}",
                      render_text_element("title", summary(finding)), x, y,
                      render_svg_text(x, y + 4, "middle", std::to_string(finding + 1))));
  }

  // Each of `marks` gets a link to the figure.
  std::string figure(const std::string& title, const std::string& content, Marks marks,
                     bool wide = false) {
    deduplicate(marks);
    titles_.push_back(title);
    for (const std::size_t i : marks) shown_in_[i].push_back(titles_.size());
    return render_element(
               "figure",
               tools::format("id=\"p{}\"{}", titles_.size(), wide ? " class=\"wide\"" : ""),
               render_element("figcaption", "", escape(title) + render_badges(marks)) + content) +
           '\n';
  }

  // Complete once every figure is drawn.
  std::string render_figure_links(std::size_t finding) const {
    constexpr std::size_t most = 6;
    std::vector<std::string> links;
    for (const std::size_t number : shown_in_[finding]) {
      if (links.size() == most) break;
      links.push_back(
          render_element("a", tools::format("href=\"#p{}\"", number), escape(titles_[number - 1])));
    }
    return text::join(links, " · ");
  }

 private:
  static void deduplicate(Marks& marks) {
    std::sort(marks.begin(), marks.end());
    marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  }

  std::string make_link_attributes(std::size_t finding, const char* kind) const {
    return tools::format("href=\"#f{}\" class=\"{} {}\"", finding + 1, kind,
                         name(report.findings[finding].severity));
  }

  std::string summary(std::size_t finding) const {
    return report.findings[finding].id + ": " + report.findings[finding].message;
  }

  std::map<std::size_t, Marks> by_series_;
  std::map<std::string, Marks> by_id_;
  std::vector<std::string> titles_;
  std::vector<std::vector<std::size_t>> shown_in_;  // The figures' numbers, for each finding.
};

}  // namespace pintick::tools::html
