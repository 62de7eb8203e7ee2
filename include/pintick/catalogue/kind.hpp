#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/finding.hpp"

// The catalogue has one struct for each finding that pintick can raise, in one file for each page
// of docs/findings/. The struct holds the id, the severities and the thresholds:
//
//   findings.push_back(catalogue::SlowHost::warning(message, advice, cause, {host}));
//   catalogue::Imbalance::warning_if(share >= catalogue::Imbalance::warning_share, message);
//   if (finding.id == catalogue::ValidationFailed::id) ...
//
// tools/findings_tables.sh writes those pages' tables from the comments. The one above a struct
// says when it is raised, then after "Advice:" what to do; {name} stands for a threshold's value.
// The one above a threshold gives its reason. A threshold is one plain number, and its name ends in
// its unit, if it has one: share, factor, seconds, bytes or per_second. Ids are stable; thresholds
// may change in any release.
namespace pintick::catalogue_detail {

Finding make_finding(const char* id, Severity severity, std::string_view message,
                     std::string_view advice, std::string_view cause,
                     const std::vector<std::string>& hosts);

}  // namespace pintick::catalogue_detail

namespace pintick::catalogue {

// Makes the findings of `Entry`. A severity that is not among `Allowed` does not compile.
template <class Entry, Severity... Allowed>
struct Kind {  // NOLINT(bugprone-crtp-constructor-accessibility): it has only static members.
  using Text = std::string_view;
  using Hosts = const std::vector<std::string>&;

  static constexpr bool can_be(Severity severity) { return ((severity == Allowed) || ...); }

  static Finding note(Text message = {}, Text advice = {}, Text cause = {}, Hosts hosts = {}) {
    static_assert(can_be(Severity::note), "the catalogue does not list this finding as a note");
    return catalogue_detail::make_finding(Entry::id, Severity::note, message, advice, cause, hosts);
  }
  static Finding warning(Text message = {}, Text advice = {}, Text cause = {}, Hosts hosts = {}) {
    static_assert(can_be(Severity::warning), "the catalogue does not list this as a warning");
    return catalogue_detail::make_finding(Entry::id, Severity::warning, message, advice, cause,
                                          hosts);
  }
  static Finding error(Text message = {}, Text advice = {}, Text cause = {}, Hosts hosts = {}) {
    static_assert(can_be(Severity::error), "the catalogue does not list this finding as an error");
    return catalogue_detail::make_finding(Entry::id, Severity::error, message, advice, cause,
                                          hosts);
  }
  // A warning if `is_warning`, and otherwise a note.
  static Finding warning_if(bool is_warning, Text message = {}, Text advice = {}, Text cause = {},
                            Hosts hosts = {}) {
    static_assert(can_be(Severity::note) && can_be(Severity::warning),
                  "the catalogue does not list this finding as both a note and a warning");
    return catalogue_detail::make_finding(
        Entry::id, is_warning ? Severity::warning : Severity::note, message, advice, cause, hosts);
  }
};

}  // namespace pintick::catalogue

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/catalogue/kind.ipp"
#endif
