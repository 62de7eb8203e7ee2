#include "bench/osu_format.hpp"

#include <algorithm>
#include <map>

#include "pintick/base/text.hpp"
#include "pintick/base/version.hpp"
#include "pintick/catalogue/run.hpp"

namespace pintick::cli {
namespace {

using Rows = std::map<double, Point>;  // By size.

// By count of ranks or pairs. A point that is on two curves is kept once.
std::map<double, Rows> tables_of(const Report& report) {
  std::map<double, Rows> tables;
  for (const Series& series : report.series) {
    const double count = series.tags.pairs.value_or(series.tags.ranks.value_or(1));
    const double bytes = series.tags.bytes.value_or(0);
    for (const Point& point : series.points) {
      (series.x == "bytes" ? tables[count][point.x] : tables[point.x][bytes]) = point;
    }
  }
  return tables;
}

std::string cell(const char* heading) { return text::format("%18s", heading); }
std::string cell(double value) { return text::format("%18.2f", value); }

class OsuTable {
 public:
  OsuTable(const Report& report, OsuColumns columns)
      : results_(report.measurements),
        series_(report.series.front()),
        kernel_(series_.name),
        columns_(columns) {
    columns_.full = columns_.full && collective();
    for (const Finding& finding : report.findings) {
      if (finding.id == catalogue::ValidationFailed::id)
        failed_at_.push_back(finding.at.value_or(0));
    }
  }

  std::string heading(double count, bool one_of_many) const {
    std::string out = kernel_ == "multipair" ? "" : "\n";
    out += "# OSU MPI " + title() + " Test (pintick " + version + ")\n";
    if (kernel_ == "multipair") {
      out += text::format("# [ pairs: %.0f ] [ window size: %d ]\n", count,
                          series_.tags.window.value_or(0));
    } else if (one_of_many) {
      out += text::format("# [ ranks: %.0f ]\n", count);
    }
    if (nonblocking()) out += "# Overall = Coll. Init + Compute + MPI_Test + MPI_Wait\n\n";
    if (kernel_ == "barrier") {
      out += "# Avg Latency(us)";
    } else {
      out += "# Datatype: " + datatype() + ".\n# Size    " + value_headings();
    }
    if (columns_.full && !nonblocking()) {
      out += cell("Min Latency(us)") + cell("Max Latency(us)") + "  Iterations";
    }
    return out + (columns_.validation ? cell("Validation") : "") + '\n';
  }

  std::string row(double count, double bytes, const Point& point) const {
    const std::string out = kernel_ == "barrier" ? "" : text::format("%-10.0f", bytes);
    const bool failed = std::find(failed_at_.begin(), failed_at_.end(), bytes) != failed_at_.end();
    return out + (nonblocking() ? overlap_cells(count, bytes, point) : value_cells(point)) +
           (columns_.validation ? cell(failed ? "Fail" : "Pass") : "") + '\n';
  }

 private:
  bool collective() const { return series_.unit == "s" && kernel_ != "latency"; }
  bool nonblocking() const { return series_.tags.test_calls.has_value(); }

  std::string value_cells(const Point& point) const {
    const double value = series_.unit == "s" ? 1e6 * point.value : 1e-6 * point.value;
    std::string out = kernel_ == "barrier" ? text::format("%17.2f", value) : cell(value);
    if (kernel_ == "multipair") out += cell(point.metrics->messages_per_second.value_or(0));
    if (columns_.full) {
      out += cell(1e6 * point.metrics->fastest_rank_seconds.value_or(0)) +
             cell(1e6 * point.metrics->slowest_rank_seconds.value_or(0)) +
             text::format("%12.0f", point.metrics->iterations.value_or(0));
    }
    return out;
  }

  std::string overlap_cells(double ranks, double bytes, const Point& point) const {
    const auto time = [](const std::optional<double>& seconds) {
      return cell(1e6 * seconds.value_or(0));
    };
    std::string out = time(point.metrics->overall_seconds) + time(point.metrics->compute_seconds);
    for (const Result& result : results_) {
      const auto& calls = result.metrics;
      if (!columns_.full || calls.ranks != ranks || calls.bytes.value_or(0) != bytes) continue;
      out += time(calls.start_seconds) + time(calls.test_seconds) + time(calls.wait_seconds);
    }
    out += cell(1e6 * point.value);
    if (columns_.full) {
      out += time(point.metrics->fastest_rank_seconds) + time(point.metrics->slowest_rank_seconds);
    }
    return out + cell(100 * point.metrics->overlap_share.value_or(0));
  }

  std::string overlap_headings() const {
    std::string out = cell("Overall(us)") + cell("Compute(us)");
    if (columns_.full) out += cell("Coll. Init(us)") + cell("MPI_Test(us)") + cell("MPI_Wait(us)");
    out += cell("Pure Comm.(us)");
    if (columns_.full) out += cell("Min Comm.(us)") + cell("Max Comm.(us)");
    return out + cell("Overlap(%)");
  }

  std::string title() const {
    static const std::map<std::string, std::string> titles = {
        {"latency", "Latency"},
        {"bandwidth", "Bandwidth"},
        {"bibandwidth", "Bi-Directional Bandwidth"},
        {"multipair", "Multiple Bandwidth / Message Rate"},
        {"barrier", "Barrier Latency"},
        {"allreduce", "Allreduce Latency"},
        {"reduce", "Reduce Latency"},
        {"reduce-scatter", "Reduce_scatter Latency"},
        {"bcast", "Broadcast Latency"},
        {"allgather", "Allgather Latency"},
        {"alltoall", "All-to-All Personalized Exchange Latency"},
        {"alltoallv", "All-to-Allv Personalized Exchange Latency"},
        {"iallreduce", "Non-blocking Allreduce Latency"},
        {"ialltoall", "Non-blocking All-to-All Latency"},
        {"halo", "Halo Exchange Latency"},
        {"plane-wave", "Plane-Wave Step Latency"}};
    return titles.at(kernel_);
  }

  std::string datatype() const {
    if (kernel_ == "plane-wave") return "MPI_DOUBLE";
    return kernel_.find("reduce") != kernel_.npos ? "MPI_FLOAT" : "MPI_BYTE";
  }

  std::string value_headings() const {
    if (kernel_ == "multipair") return cell("MB/s") + cell("Messages/s");
    if (nonblocking()) return overlap_headings();
    if (collective()) return cell("Avg Latency(us)");
    return cell(series_.unit == "s" ? "Latency (us)" : "Bandwidth (MB/s)");
  }

  const std::vector<Result>& results_;
  const Series& series_;
  std::string kernel_;
  OsuColumns columns_;
  std::vector<double> failed_at_;
};

}  // namespace

std::string to_osu(const Report& report, OsuColumns columns) {
  const auto tables = tables_of(report);
  std::string out;
  for (const auto& [count, rows] : tables) {
    const OsuTable table(report, columns);
    out += table.heading(count, tables.size() > 1);
    for (const auto& [bytes, point] : rows) out += table.row(count, bytes, point);
  }
  return out;
}

}  // namespace pintick::cli
