#pragma once

#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/catalogue/measurement.hpp"
#include "pintick/catalogue/regions.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

inline Finding describe_fault(const TimerFault& fault) {
  const auto shown = [](const std::string& region) {
    return region.empty() ? "another region" : text::quoted(region);
  };
  const std::string region_text =
      fault.name.empty() ? "Another region" : "Region " + shown(fault.name);
  const std::string other_text = shown(fault.other);
  const std::string inside_text = fault.other.empty() ? "" : " inside " + other_text;
  const char* region = region_text.c_str();
  const char* inside = inside_text.c_str();
  const char* fewer_names = "Keep counters and indices out of region names.";
  using text::format;
  switch (fault.kind) {
    case FaultKind::backwards:
      return catalogue::ClockBackwards::warning(
          format("%s ended up to %s before it began. Those calls add no time, and others may be "
                 "too long",
                 region, text::seconds(-fault.seconds).c_str()),
          "Pin the threads, and tell the administrator to check the kernel's clock source.",
          "The thread moved between CPUs whose counters disagree.");
    case FaultKind::crossed:
      return catalogue::RegionMismatch::warning(
          format("%s was ended while %s was still open, so both were closed", region,
                 other_text.c_str()),
          "End regions in the reverse order of their beginning, on every path out of the code.");
    case FaultKind::not_begun:
      return catalogue::RegionNotBegun::warning(
          format("%s was ended%s without a begin, and the end was ignored", region, inside),
          "Check the spelling, and begin and end a region on the same thread.");
    case FaultKind::left_open:
      return catalogue::RegionLeftOpen::warning(
          format("%s%s was never ended, so it is timed up to the report or its thread's exit",
                 region, inside),
          "End it on every path out of the code, exceptions and longjmp included.");
    case FaultKind::too_deep:
      return catalogue::RegionLimit::warning(
          format("Regions%s passed the limit of %zu levels, and count as their parent's time",
                 inside, max_region_depth),
          "Look for a begin without an end.");
    case FaultKind::too_many_reentries:
      return catalogue::RegionLimit::warning(
          format("%s was entered again%s past the limit of %zu open calls, and those count as the "
                 "latter's own time",
                 region, inside, max_reentries),
          "Look for a begin without an end.");
    case FaultKind::too_many:
      return catalogue::RegionLimit::warning(format("New regions%s passed the limit of %zu paths a "
                                                    "thread, and count as their parent's time",
                                                    inside, max_regions_per_thread),
                                             fewer_names);
    case FaultKind::too_many_merged:
      return catalogue::RegionLimit::warning(
          format("Paths past the limit of %zu in a report were left out", max_merged_regions),
          fewer_names);
    case FaultKind::unnamed:
      return catalogue::RegionName::warning(
          format("A region%s had a null or empty name, and is shown as '(unnamed)'", inside),
          "Give it a name.");
    case FaultKind::name_truncated:
      return catalogue::RegionName::warning(
          format("%s had its name truncated to the limit of %zu bytes", region, max_region_name),
          "Shorten it: names that agree up to the limit are timed as one.");
    case FaultKind::unfinished:
      break;
  }
  return catalogue::RegionUnfinished::note(
      format("%s%s was running at the report, and is timed up to then", region, inside));
}

PINTICK_INLINE Findings diagnose_timer_faults(const std::vector<TimerFault>& faults,
                                              const std::vector<std::string>& rank_hosts) {
  Findings findings;
  for (const TimerFault& fault : faults) {
    Finding finding = describe_fault(fault);
    finding.message += " (" + text::count(fault.count, "time");
    if (rank_hosts.size() > 1) {
      finding.message += text::format(", on rank %d", fault.rank);
      if (fault.ranks > 1) finding.message += text::format(" and %d more", fault.ranks - 1);
      finding.hosts.push_back(rank_hosts[static_cast<std::size_t>(fault.rank)]);
    }
    finding.message += ").";
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
