#pragma once

#include <optional>
#include <string>

#include "pintick/base/enum_names.hpp"
#include "pintick/records/open_record.hpp"

namespace pintick::records_detail {

// What made a report: the region runtime, the profiler or the doctor.
enum class ReportKind { unknown, regions, profile, survey };

// The title of a report of regions or of a profile.
constexpr const char* get_default_title(ReportKind kind) {
  return kind == ReportKind::profile ? "pintick profile" : "pintick region report";
}

struct AboutFields {
  std::string title{};  // Only ever displayed.
  std::optional<ReportKind> kind{};
  std::optional<int> rank{};  // Set if the report covers only this rank of a larger job.
  bool unfinished = false;    // The run was interrupted, so its time is not comparable.
  std::string ending{};       // How a profiled run was interrupted, as a clause.

  std::string verdict{};                 // One sentence, printed below the title.
  std::optional<bool> healthy{};         // Whether a survey finished without a fault.
  std::optional<std::string> exclude{};  // A survey's faulty hosts, separated by commas.
  std::string transport{};

  // From an application's own output.
  std::string problem{};
  std::optional<int> nodes{};

  // The input files of a joined or compared result.
  std::string file{};      // Of a launch.
  std::string launches{};  // One line for each file's launch record.
  std::string links_file{};
  std::string placement_file{};
  std::string profile_file{};
  std::string tuning_file{};

  // From `pintick tune`.
  std::string timed{};   // The part of each trial that was timed.
  std::string inputs{};  // The input files of the best candidate.
  std::optional<int> k_points{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("title", self.title);
    visit("kind", self.kind);
    visit("rank", self.rank);
    visit("unfinished", self.unfinished);
    visit("ending", self.ending);
    visit("verdict", self.verdict);
    visit("healthy", self.healthy);
    visit("exclude", self.exclude);
    visit("transport", self.transport);
    visit("problem", self.problem);
    visit("nodes", self.nodes);
    visit("file", self.file);
    visit("launches", self.launches);
    visit("links of", self.links_file);
    visit("placement of", self.placement_file);
    visit("profile of", self.profile_file);
    visit("tuning of", self.tuning_file);
    visit("timed", self.timed);
    visit("inputs", self.inputs);
    visit("k_points", self.k_points);
  }
};

using About = OpenRecord<AboutFields, std::string>;

}  // namespace pintick::records_detail

namespace pintick {

template <>
struct EnumNames<records_detail::ReportKind> {
  static constexpr const char* words[] = {"unknown", "regions", "profile", "survey"};
};

}  // namespace pintick
