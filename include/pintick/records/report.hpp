#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/about.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/records/launch.hpp"
#include "pintick/records/layout.hpp"
#include "pintick/records/process.hpp"
#include "pintick/records/region.hpp"
#include "pintick/records/result.hpp"
#include "pintick/records/series.hpp"
#include "pintick/records/thread_place.hpp"
#include "pintick/records/tuning.hpp"

namespace pintick {

// The contents of one result file.
struct Report {
  records_detail::About about{};
  std::vector<ThreadPlace> placement{};
  std::vector<Layout> layouts{};
  std::vector<Process> processes{};
  std::vector<Series> series{};
  std::vector<Result> measurements{};
  std::vector<Region> regions{};
  std::optional<Profile> profile{};
  std::vector<HostUsage> hosts{};
  std::vector<Link> links{};
  Findings findings{};
  bool root = true;  // False on ranks that hold only their own part; print and save skip those.
  std::optional<LaunchRecord> launch{};  // Filled in when the report is saved or delivered.
  std::vector<Report> launches{};        // Each profile that `pintick report` joined, whole.
  std::optional<Tuning> tuning{};

  void add(const Findings& new_findings);

  // Takes a measurement's findings, but only the first of each id: a sweep would repeat them.
  void add_new(const Findings& new_findings);

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("about", self.about);
    visit("launch", self.launch);
    visit("placement", self.placement);
    visit("layouts", self.layouts);
    visit("processes", self.processes);
    visit("series", self.series);
    visit("measurements", self.measurements);
    visit("regions", self.regions);
    visit("profile", self.profile);
    visit("hosts", self.hosts);
    visit("links", self.links);
    visit("launches", self.launches);
    visit("tuning", self.tuning);
    visit("findings", self.findings);
  }
};

// A curve that takes measurements with this work: a rate for flops and bytes, else the time.
Series series_for(const std::string& name, const std::string& x, const Work& work);

// A report of one measurement, with its findings and a series of one point.
Report to_report(const Result& result);

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/records/report.ipp"
#endif
