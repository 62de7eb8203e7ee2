#include "html/page.hpp"

#include "html/curves.hpp"
#include "html/flame_graph.hpp"
#include "html/links.hpp"
#include "html/placement.hpp"
#include "html/profile.hpp"
#include "html/region_tree.hpp"
#include "html/scaling.hpp"
#include "html/series_bars.hpp"
#include "html/style.hpp"
#include "html/title.hpp"
#include "html/tuning.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/stack_text.hpp"
#include "pintick/report/text.hpp"
#include "study/launch_set.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace html {
namespace {

struct Section {
  std::string title;
  std::string content;
};

std::string heading(const Report& report, const std::string& title) {
  const records_detail::About& about = report.about;
  std::string out = render_text_element("h1", title);
  if (!title.starts_with(about.title)) out += render_text_element("p", about.title);
  if (report.launch && about.launches.empty())
    out += render_remark(text::trim(report.launch->date + ' ' + report.launch->command));
  if (!about.verdict.empty()) out += render_with_class("p", "verdict", escape(about.verdict));
  if (about.exclude && !about.exclude->empty()) {
    const std::string hosts = text::shell_word(text::printable(*about.exclude));
    out += render_with_class("pre", "command", escape("--exclude=" + hosts));
  }
  return out;
}

std::string render_finding_cards(const Figures& figures) {
  const auto line = [](const char* label, const std::string& markup) {
    return markup.empty() ? ""
                          : render_element("p", "", render_element("em", "", label) + ' ' + markup);
  };
  std::string out;
  std::size_t number = 0;
  for (const Finding& finding : figures.report.findings) {
    const std::string links = figures.render_figure_links(number++);
    out +=
        render_element(
            "div", tools::format("id=\"f{}\" class=\"finding {}\"", number, name(finding.severity)),
            render_element(
                "h3", "",
                render_with_class("b", "badge", std::to_string(number)) + ' ' +
                    escape(tools::format("{} ({})", finding.id, name(finding.severity)))) +
                line("Seen:", escape(finding.message)) + line("Likely:", escape(finding.cause)) +
                line("Try:", escape(finding.advice)) + line("Picture:", links)) +
        '\n';
  }
  return out.empty() ? "<p>None.</p>\n" : out;
}

// Every figure, as the text format gives it.
std::string tables(Report report) {
  std::string about;
  for (const auto& entry : report.about)
    about += tools::format("{}: {}\n", entry.name, entry.value);
  if (report.launch) about += "launch: " + format_launch(*report.launch) + '\n';
  report.about = {};
  report.findings = {};
  const auto section = [](const char* title, const std::string& plain) {
    return plain.empty() ? "" : render_collapsed(title, render_text_element("pre", plain));
  };
  return section("Tables", to_text(report)) + section("About this run", about);
}

// What answers the reader's question stands before the findings, and all other figures after them.
std::vector<Section> render_sections(const Report& report) {
  Figures figures(report);
  std::vector<Section> sections;
  const auto add = [&](const char* title, const std::string& content,
                       const std::string& lead = "") {
    if (!content.empty())
      sections.push_back({title, lead + render_with_class("div", "figures", content)});
  };
  const Profile none;
  const ProfileFigures profile(figures, report.profile ? *report.profile : none);
  if (report.tuning) {
    const TuningFigures tuning(figures, *report.tuning);
    add("Tuning", tuning.str(), tuning.lead());
  }
  if (report.profile && !report.profile->positions.empty())
    sections.push_back({"Last seen", render_text_element(
                                         "pre", report_detail::format_positions(*report.profile))});
  add("Scaling", render_scaling_figures(figures));
  const bool study = report.launches.size() > 1;
  if (!study) add("The whole run", profile.whole_run());
  const auto lead = static_cast<std::ptrdiff_t>(sections.size());

  add("Launches", render_series_bars(figures, Topic::scaling));
  if (study) add("One launch", profile.whole_run());
  if (report.profile) add("Call stacks", render_flame_graph(figures, *report.profile));
  add("Ranks", profile.ranks());
  add("Functions", profile.code());
  add("Messages", profile.messages());
  add("Links", render_link_figures(figures));
  const std::string bars = render_series_bars(figures, Topic::other);
  add("Side by side", bars + render_measurement_bars(figures));
  add("Curves", CurveCharts(figures, Topic::other).str());
  add("Regions", RegionTree(figures).str());
  add("Placement", render_placement_figures(figures));
  sections.insert(sections.begin() + lead, {"Findings", render_finding_cards(figures)});
  return sections;
}

// "2 warnings, 1 note".
std::string render_finding_counts(const Findings& findings) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    std::size_t count = 0;
    for (const Finding& finding : findings) count += finding.severity == severity ? 1 : 0;
    if (count > 0) counts.push_back(text::count(count, name(severity)));
  }
  return counts.empty() ? "none" : text::join(counts, ", ");
}

std::string body(const std::vector<Section>& sections, const Findings& findings) {
  std::string contents;
  std::string out;
  std::size_t number = 0;
  for (const Section& section : sections) {
    const std::string id = 's' + std::to_string(++number);
    contents += render_element(
        "a", "href=\"#" + id + '"',
        section.title +
            (section.title == "Findings" ? ": " + render_finding_counts(findings) : ""));
    out += render_element("section", "id=\"" + id + '"',
                          render_text_element("h2", section.title) + section.content) +
           '\n';
  }
  return render_element("nav", "", contents) + out;
}

}  // namespace
}  // namespace html

std::string to_html(Report report, const std::vector<std::string>& files) {
  // The gravest comes first and is number 1.
  Findings ranked;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const Finding& finding : report.findings) {
      if (finding.severity == severity) ranked.push_back(finding);
    }
  }
  report.findings = ranked;
  const std::string details = html::tables(report);
  html::add_count_curves(report);
  std::vector<html::Section> sections = html::render_sections(report);
  if (!details.empty()) sections.push_back({"Details", details});

  const std::string title = html::make_page_title(report, files);
  return tools::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n<meta name=\"viewport\" "
      "content=\"width=device-width, initial-scale=1\">\n<meta "
      "http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'; script-src {}\">\n{}{}</head>\n<body>\n{}{}</body></html>\n",
      html::flame_script_source, html::render_text_element("title", title),
      html::render_element("style", "", html::style), html::heading(report, title),
      html::body(sections, ranked));
}

}  // namespace pintick::tools
