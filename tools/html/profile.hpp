#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "html/bars.hpp"
#include "html/host_names.hpp"
#include "html/matrix.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/communication.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/report/cause_text.hpp"
#include "support/catalogue/causes.hpp"
#include "support/catalogue/profile.hpp"
#include "support/format.hpp"

// Where a program's time went. The whole width of a bar is the whole run.
namespace pintick::tools::html {

using records_detail::TimeParts;

struct TimeKind {
  std::optional<double> TimeParts::* member;
  const char* label;
  const char* colour;
};

inline constexpr TimeKind time_kinds[] = {
    {&TimeParts::program_seconds, "the program", "c0"},
    {&TimeParts::blas_seconds, "BLAS and LAPACK", "c4"},
    {&TimeParts::fft_seconds, "FFT", "c2"},
    {&TimeParts::other_seconds, "other libraries", "c8"},
    {&TimeParts::io_seconds, "I/O", "c12"},
    {&TimeParts::lock_seconds, "contended locks", "c13"},
    {&TimeParts::unsampled_seconds, "outside MPI, not sampled", "c7"},
    {&TimeParts::transfer_seconds, "MPI transfer", "c1"},
    {&TimeParts::waiting_seconds, "waiting for ranks", "c5"},
    {&TimeParts::unsplit_seconds, "MPI, not split", "c9"},
    {&TimeParts::openmp_idle_seconds, "idle in OpenMP", "c6"},
    {&TimeParts::off_cpu_seconds, "off the CPU", "c3"},
    {&TimeParts::startup_seconds, "start-up", "c10"},
    {&TimeParts::shutdown_seconds, "shutdown", "c11"}};

inline Bar make_split_bar(const TimeParts& split) {
  Bar bar;
  for (const TimeKind& kind : time_kinds)
    bar.parts.push_back({kind.colour, (split.*kind.member).value_or(0)});
  return bar;
}

// The entries of time_kinds that some bar has.
inline std::string render_split_legend(const std::vector<Bar>& bars) {
  std::string entries;
  for (const TimeKind& kind : time_kinds) {
    bool used = false;
    for (const Bar& bar : bars) {
      for (const Part& part : bar.parts)
        used = used || (part.value > 0 && std::string(part.colour) == kind.colour);
    }
    if (used) entries += render_legend_entry(kind.colour, kind.label);
  }
  return key(entries);
}

class ProfileFigures {
 public:
  ProfileFigures(Figures& figures, const Profile& profile)
      : figures_(figures), profile_(profile), split_(profile.split) {
    // Without the profiler's samples, the call tree still tells MPI from the rest.
    const Region& run = profile.run;
    if (split_.empty() && run.computing.mean > 0 && run.computing.mean < run.seconds.mean) {
      const double ranks = std::max(run.ranks, 1);
      split_.unsampled_seconds = ranks * run.computing.mean;
      split_.unsplit_seconds = ranks * (run.seconds.mean - run.computing.mean);
    }
    all_ = make_split_bar(split_).length();
  }

  std::string whole_run() const {
    const std::string first = split();
    return first + efficiency();
  }

  std::string ranks() const {
    using namespace catalogue;
    const std::vector<RankProfile>& ranks = profile_.ranks;
    if (ranks.size() < 2) return "";
    BarChart chart{"Time of each rank",
                   {"rank", "outside MPI", "in MPI", "waiting", "CPU time", "peak memory"}};
    chart.marks = marks({Imbalance::id, Disturbed::id, Throttled::id, Swapping::id});
    chart.wide = true;
    chart.peer_unit = "s";
    Names hosts;
    for (const RankProfile& rank : ranks) hosts.push_back(rank.host);
    hosts = remove_domain(hosts);
    const bool mpi_timed = std::ranges::any_of(
        ranks, [](const RankProfile& rank) { return rank.mpi_seconds.has_value(); });
    if (!mpi_timed) chart.headings[1] = "time";
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const RankProfile& rank = ranks[i];
      const double mpi = rank.mpi_seconds.value_or(0);
      const double waiting = rank.waiting_seconds.value_or(0);
      const std::string who = std::to_string(rank.rank) + " on ";
      chart.bars.push_back(
          {who + hosts[i],
           {{"c0", rank.seconds - mpi}, {"c1", mpi - waiting}, {"c5", waiting}},
           {text::seconds(rank.seconds - mpi), text::seconds(rank.mpi_seconds.value_or(NAN)),
            text::seconds(rank.waiting_seconds.value_or(NAN)),
            text::seconds(rank.cpu_seconds.value_or(NAN)),
            text::bytes(rank.peak_bytes > 0 ? rank.peak_bytes : NAN)},
           joined(figures_.find_by_message(chart.marks, "rank " + who),
                  figures_.find_by_message(chart.marks, "Rank " + who))});
    }
    const bool waits_timed = std::ranges::any_of(
        ranks, [](const RankProfile& rank) { return rank.waiting_seconds.has_value(); });
    if (mpi_timed)
      chart.below =
          key(render_legend_entry("c0", "outside MPI") + render_legend_entry("c1", "in MPI"));
    if (waits_timed) {
      chart.below = key(render_legend_entry("c0", "outside MPI") +
                        render_legend_entry("c1", "in MPI, besides waiting") +
                        render_legend_entry("c5", "waiting for ranks")) +
                    render_remark("The rank that waits least is the one that the others wait for.");
    }
    return draw(figures_, chart);
  }

  std::string code() const {
    using namespace catalogue;
    std::string out = functions();
    out += render_library_calls();
    out += render_lines();
    out += libraries();
    out += products();
    out += render_transforms();
    out += render_charges("Solvers, with their callees", "c4", profile_.solvers, {});
    out += render_loops();
    out += render_io_calls();
    out += render_charges("Page faults", "c8", profile_.page_faults,
                          {PageFaults::id, MemoryGrowth::id});
    out += render_charges("Contended locks", "c13", profile_.locks,
                          {LockContention::id, FalseSharing::id});
    out += render_charges("Asleep", "c3", profile_.sleeps, {});
    out += render_charges("Start-up", "c10", profile_.startup, {SlowStartup::id});
    return out + parallel_regions();
  }

  std::string messages() const {
    const std::string first = traffic();
    return first + calls();
  }

 private:
  // A shorter row changes no decision.
  static constexpr double min_share = 0.005;
  static constexpr std::size_t min_rows = 3;
  static constexpr std::size_t max_rows = 12;

  Marks marks(std::initializer_list<const char*> ids) const {
    return figures_.find_by_id(ids, figures_.report.about.profile_file);
  }

  std::string share(double seconds) const {
    const double percent = 100 * seconds / all_;
    if (!std::isfinite(percent)) return "-";
    return percent > 0 && percent < 0.05 ? "<0.1%" : tools::format("{:.1f}%", percent);
  }

  Bar row(const std::string& name, const char* colour, double seconds) const {
    return {name, {{colour, seconds}}, {share(seconds), text::seconds(seconds)}};
  }

  // A row that a finding names stays, however short.
  std::string list(BarChart chart) const {
    std::vector<Bar> all;
    all.swap(chart.bars);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const bool matters = i < max_rows && all[i].length() >= min_share * all_;
      if (i < min_rows || matters || !all[i].marks.empty()) chart.bars.push_back(all[i]);
    }
    chart.below = render_split_legend(chart.bars) + chart.below +
                  render_omitted_count(all.size() - chart.bars.size(), "shorter row");
    return draw(figures_, chart);
  }

  std::string split() const {
    using namespace catalogue;
    if (all_ == 0) return "";
    BarChart chart{"", {"part", "share", "time"}, all_};
    std::vector<const Bar*> rows;
    for (const TimeKind& kind : time_kinds) {
      const double seconds = (split_.*kind.member).value_or(0);
      if (seconds > 0) chart.bars.push_back(row(kind.label, kind.colour, seconds));
    }
    for (const Bar& bar : chart.bars) rows.push_back(&bar);
    const std::string file = figures_.report.about.profile_file;
    return figures_.figure(
        "Where the time of all cores went" + (file.empty() ? "" : " in " + file),
        render_remark(
            tools::format("{} for {}, with {} summed over the cores.",
                          text::count(std::max<std::size_t>(profile_.ranks.size(), 1), "rank"),
                          text::seconds(profile_.run.seconds.max), text::seconds(all_))) +
            render_with_class("div", "whole", strip(make_split_bar(split_), all_)) +
            render_bar_table(figures_, chart, rows),
        marks({Disturbed::id, Throttled::id, SerialTime::id, SlowTransport::id, CompetingPools::id,
               CauseNotFound::id, ProfileIncomplete::id}));
  }

  std::string efficiency() const {
    using namespace catalogue;
    // POP's mark for a poor efficiency.
    constexpr double low_efficiency_share = 0.8;
    BarChart chart{"Efficiency", {"factor", "share"}, 1};
    const auto add = [&](const char* name, const std::optional<double>& factor, const char* note,
                         const Marks& own) {
      if (!factor) return;
      chart.bars.push_back({name,
                            {{*factor < low_efficiency_share ? "c5" : "c2", *factor}},
                            {text::percent(*factor)},
                            own,
                            note});
      chart.bars.back().tick = low_efficiency_share;
    };
    const Efficiency& factors = profile_.efficiency;
    const Marks uneven = marks({Imbalance::id});
    add("Parallel", factors.parallel, "The product of the others", {});
    add("Load balance", factors.load_balance, "Low if some ranks have more work",
        figures_.find_by_message(uneven, "against a mean"));
    add("Communication", factors.communication,
        "Low if transfer is slow, or ranks take turns at being late",
        joined(marks({SlowTransport::id}), figures_.find_by_message(uneven, "waits for others")));
    add("OpenMP", factors.openmp, "Low with serial code or uneven threads",
        marks({ThreadImbalance::id, SerialTime::id}));
    add("Main phase", factors.main_phase, "Low if start-up or shutdown is long", {});
    chart.below = render_remark("Under the tick, at " + text::percent(low_efficiency_share) +
                                ", it is worth a look.");
    return draw(figures_, chart);
  }

  std::string functions() const {
    std::map<std::string, const char*> library_colours;
    for (const LibraryTime& library : profile_.libraries)
      library_colours[library.name] = get_kind_colour(library.kind);
    BarChart chart{"Functions, without those that they call",
                   {"function", "share", "time", "with callees"},
                   all_};
    for (const FunctionTime& function : profile_.functions) {
      const char* own = library_colours.emplace(function.library, "c8").first->second;
      chart.bars.push_back(row(function.name, own, function.seconds));
      chart.bars.back().cells.push_back(share(function.total_seconds.value_or(NAN)));
      chart.bars.back().note =
          function.library + (function.region.empty() ? "" : ", in " + function.region);
    }
    chart.marks = marks({catalogue::SerialTime::id});
    return list(chart);
  }

  std::string render_library_calls() const {
    BarChart chart{
        "Libraries and the kernel, by their callers", {"entry point", "share", "time"}, all_};
    for (const records_detail::LibraryCall& call : profile_.library_calls) {
      // The samples of MPI do not tell transfer from waiting.
      chart.bars.push_back(row(call.callee,
                               call.kind == CodeKind::mpi ? "c9" : get_kind_colour(call.kind),
                               call.seconds));
      chart.bars.back().note =
          call.caller + (call.wrapper.empty() ? "" : ", through " + call.wrapper);
    }
    return list(chart);
  }

  std::string render_lines() const {
    BarChart chart{
        "Source lines, with the libraries that they call", {"line", "share", "time"}, all_};
    for (const records_detail::LineTime& line : profile_.lines) {
      chart.bars.push_back(
          row(tools::format("{}:{}", line.file.substr(line.file.rfind('/') + 1), line.line), "c0",
              line.seconds));
      chart.bars.back().note = line.function;
    }
    return list(chart);
  }

  std::string libraries() const {
    BarChart chart{"Libraries", {"library", "share", "time"}, all_};
    for (const LibraryTime& library : profile_.libraries) {
      // Their samples do not tell work from waiting.
      const bool runtime = library.kind == CodeKind::mpi || library.kind == CodeKind::openmp;
      chart.bars.push_back(
          row(library.name, runtime ? "c8" : get_kind_colour(library.kind), library.seconds));
    }
    return list(chart);
  }

  std::string products() const {
    BarChart chart{"Matrix products (m x n x k)", {"product", "share", "time"}, all_};
    chart.marks = marks({catalogue::SlowBlas::id});
    for (const GemmShape& shape : profile_.gemm) {
      Bar bar = row(
          tools::format("{} {} {}x{}x{}", shape.routine, shape.trans, shape.m, shape.n, shape.k),
          "c4", shape.seconds);
      bar.note = text::quantity(shape.flops / shape.seconds, "flop/s");
      if (shape.peak_seconds > 0)
        bar.note +=
            ", " + text::percent(shape.peak_seconds / shape.seconds) + " of the core's peak";
      bar.marks = figures_.find_by_message(chart.marks, bar.name + ',');
      chart.bars.push_back(bar);
    }
    return list(chart);
  }

  // Without a long row or a finding, evidence for a cause is left out.
  template <class Row, class Describe>
  std::string render_evidence(const char* title, const char* colour, const std::vector<Row>& rows,
                              std::initializer_list<const char*> ids, Describe describe) const {
    BarChart chart{title, {"where", "share", "time"}, all_};
    chart.marks = marks(ids);
    if (rows.empty() || (rows.front().seconds < min_share * all_ && chart.marks.empty())) return "";
    for (const Row& one : rows) {
      chart.bars.push_back(
          row(report_detail::format_site(one.site, SIZE_MAX, profile_), colour, one.seconds));
      chart.bars.back().note = describe(one);
    }
    return list(chart);
  }

  std::string render_charges(const char* title, const char* colour,
                             const std::vector<records_detail::ChargedTime>& charges,
                             std::initializer_list<const char*> ids) const {
    return render_evidence(
        title, colour, charges, ids, [](const records_detail::ChargedTime& charge) {
          return charge.count > 0 ? tools::format("{:.0f} faults", charge.count) : charge.callee;
        });
  }

  std::string render_transforms() const {
    return render_evidence("Fourier transforms", "c2", profile_.transforms,
                           {catalogue::SlowFftSize::id}, [](const records_detail::FftShape& shape) {
                             return report_detail::format_fft_shape(shape) + ", " +
                                    text::quantity(shape.flops / shape.seconds, "flop/s");
                           });
  }

  std::string render_loops() const {
    using namespace catalogue;
    return render_evidence(
        "Hot loops", "c0", profile_.loops, {Unoptimised::id, ScalarCode::id, MemoryBound::id},
        [](const records_detail::HotLoop& loop) {
          return report_detail::format_loop_code(loop) +
                 (loop.footprint_bytes > 0 ? ", over " + text::bytes(loop.footprint_bytes) : "");
        });
  }

  std::string render_io_calls() const {
    return render_evidence(
        "I/O calls", "c12", profile_.io_calls, {catalogue::SmallIo::id, catalogue::IoWait::id},
        [](const records_detail::IoCall& call) {
          return tools::format("{} {}, {}, {}", call.call, call.path,
                               text::count(call.calls, "call"), text::bytes(call.bytes));
        });
  }

  std::string parallel_regions() const {
    BarChart chart{"OpenMP's parallel regions", {"started by", "share", "time", "idle"}, all_};
    chart.marks = marks({catalogue::ThreadImbalance::id});
    for (const ParallelRegion& region : profile_.parallel_regions) {
      Bar bar = row(region.name, "c0", region.seconds);
      bar.parts = {{"c0", region.seconds - region.idle_seconds}, {"c6", region.idle_seconds}};
      bar.cells.push_back(text::seconds(region.idle_seconds));
      bar.marks = figures_.find_by_message(chart.marks, text::quoted(region.name));
      chart.bars.push_back(bar);
    }
    return list(chart);
  }

  std::string calls() const {
    BarChart chart{"MPI calls, and their callers", {"call", "share", "time", "calls"}, all_};
    const Marks waits = marks({catalogue::Imbalance::id});
    for (const CallSite& site : profile_.call_sites) {
      Bar bar = row(site.call, "c1", site.seconds);
      bar.parts = {{"c1", site.seconds - site.waiting_seconds - site.unsplit_seconds},
                   {"c5", site.waiting_seconds},
                   {"c9", site.unsplit_seconds}};
      bar.cells.push_back(std::to_string(site.calls));
      bar.note = site.caller;
      bar.marks = figures_.find_by_message(waits, site.call + " from " + text::quoted(site.caller));
      chart.bars.push_back(bar);
    }
    if (profile_.traffic.empty())
      chart.below =
          render_remark("No point-to-point message was seen, so none is drawn between ranks.");
    return list(chart);
  }

  std::string traffic() const {
    Matrix matrix{"Who sends to whom", "B", {}, "rank"};
    std::map<int, std::size_t> rows;
    double largest = 1;
    for (const RankProfile& rank : profile_.ranks) rows[rank.rank] = 0;
    for (const Traffic& pair : profile_.traffic) {
      rows[pair.from] = rows[pair.to] = 0;
      largest = std::fmax(largest, drawn(pair.bytes));
    }
    for (auto& [rank, place] : rows) {
      place = matrix.names.size();
      matrix.names.push_back("rank " + std::to_string(rank));
    }
    Names lists(rows.size());
    std::vector<std::size_t> destinations(rows.size());
    for (const Traffic& pair : profile_.traffic) {
      ++destinations[rows[pair.from]];
      matrix.entries.push_back(
          {rows[pair.from], rows[pair.to], drawn(pair.bytes), drawn(pair.bytes) / largest});
      lists[rows[pair.from]] +=
          tools::format("to {}\t{}\t{}\n", matrix.names[rows[pair.to]], text::bytes(pair.bytes),
                        text::count(pair.messages, "message"));
    }
    matrix.shades = {{0, "f1", ""}, {0.03, "f2", ""}, {0.2, "f3", "", true}, {0.6, "f4", "", true}};
    // The profiler keeps at least this many of a rank's destinations, and so all in a small job.
    constexpr std::size_t always_kept = 6;
    constexpr std::size_t small_job = 64;
    const bool cut =
        rows.size() > small_job &&
        std::ranges::any_of(destinations, [](std::size_t count) { return count >= always_kept; });
    matrix.blank = cut ? "none seen, or not kept" : "none seen";
    matrix.below =
        render_remark("A row sends, and a column receives. Collectives are not in this picture.") +
        render_remark(
            cut ? "In a job of this size, the profile keeps only each rank's largest destinations."
                : "") +
        make_row_lists("What each rank sends", matrix.anchor, matrix.names, lists);
    return draw(figures_, matrix);
  }

  Figures& figures_;
  const Profile& profile_;
  records_detail::TimeSplit split_;
  double all_ = 0;  // The seconds of all cores.
};

}  // namespace pintick::tools::html
