#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "html/bars.hpp"
#include "html/host_names.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/regions.hpp"
#include "support/format.hpp"

namespace pintick::tools::html {

class RegionTree {
 public:
  explicit RegionTree(Figures& figures) : figures_(figures), report_(figures.report) {
    if (report_.profile) run_ = drawn(report_.profile->run.seconds.mean);
    Names hosts;
    for (const Region& region : report_.regions) hosts.push_back(region.slowest_host);
    if (report_.profile) {
      for (const RankProfile& rank : report_.profile->ranks) hosts.push_back(rank.host);
    }
    const Names brief = remove_domain(hosts);
    for (std::size_t i = 0; i < hosts.size(); ++i) brief_[hosts[i]] = brief[i];
  }

  std::string str() const {
    using namespace catalogue;
    if (report_.regions.empty()) return "";
    const std::string file = figures_.report.about.profile_file;
    BarChart chart{
        "Time by region, with the regions inside it" + (file.empty() ? "" : ", in " + file),
        {"region", "mean", "share", "min", "max", "waiting", "calls", "ranks", "slowest rank"}};
    chart.wide = true;
    const Marks uneven = figures_.find_by_id({Imbalance::id}, figures_.report.about.profile_file);
    const Marks all = joined(
        uneven, figures_.find_by_id({RegionSerialised::id, RegionTimeUncertain::id,
                                     RegionMismatch::id, RegionLeftOpen::id, RegionUnfinished::id},
                                    figures_.report.about.profile_file));
    if (run_ > 0) {
      const Region& run = report_.profile->run;
      chart.bars.push_back(row(run, "(the whole run)"));
      describe_imbalance(run, figures_.find_by_message(uneven, "Outside MPI calls,"),
                         chart.bars.back());
    }
    const double least = least_shown();
    std::size_t shown = 0;
    for (const Region& region : report_.regions) {
      if (region.path.empty() || region.seconds.max < least || shown == max_rows) continue;
      ++shown;
      Bar bar = row(region, region.path.back());
      const std::string path = text::quoted(text::join(region.path, "/"));
      bar.marks = figures_.find_by_message(all, path);
      describe_imbalance(region, figures_.find_by_message(uneven, "In " + path), bar);
      bar.depth = region.path.size() - (run_ > 0 ? 0 : 1);
      chart.bars.push_back(bar);
    }
    if (run_ > 0 && report_.profile->run.exclusive.mean > 0) {
      Region outside;
      outside.seconds = report_.profile->run.exclusive;
      chart.bars.push_back(row(outside, report_.profile->startup_seconds
                                            ? "(start-up, shutdown, and outside regions and MPI)"
                                            : "(outside regions and MPI)"));
      chart.bars.back().depth = 1;
    }
    const bool mpi_timed =
        std::ranges::any_of(chart.bars, [](const Bar& bar) { return bar.parts[1].value > 0; });
    // An application's own timers give one figure, however many ranks it had.
    const bool spread =
        std::ranges::any_of(report_.regions, [](const Region& region) { return region.ranks > 1; });
    if (!spread) drop_spread(chart);
    chart.below =
        key(mpi_timed ? render_legend_entry("c0", "outside MPI") +
                            render_legend_entry("c1", "in MPI calls")
                      : "") +
        render_remark(
            spread ? "A bar is the mean over the ranks. Its line runs from the quickest to the "
                     "slowest."
                   : "") +
        render_omitted_count(report_.regions.size() - shown, "shorter region");
    return draw(figures_, chart);
  }

 private:
  // With the two rows for the run, as many as a table of bars takes.
  static constexpr std::size_t max_rows = 1998;

  static void drop_spread(BarChart& chart) {
    chart.headings[1] = "time";
    for (std::size_t column = 1; column < chart.headings.size(); ++column) {
      const std::string& heading = chart.headings[column];
      if (heading != "min" && heading != "max" && heading != "ranks") continue;
      for (Bar& bar : chart.bars) bar.cells[column - 1] = "-";
    }
  }

  // In a tree too large to show, the longest regions stay, and so do their parents.
  double least_shown() const {
    if (report_.regions.size() <= max_rows) return -1;
    std::vector<double> times;
    for (const Region& region : report_.regions) times.push_back(drawn(region.seconds.max));
    std::sort(times.begin(), times.end());
    return times[times.size() - max_rows];
  }

  std::string rank_name(int rank, const std::string& host) const {
    const auto brief = brief_.find(host);
    return tools::format("{} on {}", rank, brief == brief_.end() ? host : brief->second);
  }

  Bar row(const Region& region, const std::string& name) const {
    const Spread& seconds = region.seconds;
    const double mpi = is_mpi_call(name)           ? seconds.mean
                       : region.computing.mean > 0 ? seconds.mean - region.computing.mean
                                                   : 0;
    const auto count = [](std::uint64_t n) { return n > 0 ? std::to_string(n) : "-"; };
    Bar bar{
        name,
        {{"c0", seconds.mean - mpi}, {"c1", mpi}},
        {text::seconds(seconds.mean), text::percent(seconds.mean / run_),
         text::seconds(seconds.min), text::seconds(seconds.max),
         region.waiting ? text::seconds(region.waiting->mean) : "-", count(region.calls),
         count(static_cast<std::uint64_t>(std::max(region.ranks, 0))),
         region.slowest_host.empty() ? "-" : rank_name(region.slowest_rank, region.slowest_host)}};
    bar.low = seconds.min;
    bar.high = seconds.max;
    return bar;
  }

  void describe_imbalance(const Region& region, const Marks& uneven, Bar& bar) const {
    if (uneven.empty()) return;
    bar.marks = joined(bar.marks, uneven);
    bar.note = "rank " + rank_name(region.busiest_rank, region.busiest_host) + " works longest";
  }

  Figures& figures_;
  const Report& report_;
  double run_ = 0;
  std::map<std::string, std::string> brief_;
};

}  // namespace pintick::tools::html
