#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/base/enum_names.hpp"

namespace pintick {

// A note informs, a warning asks for action, and an error says that the result is wrong.
enum class Severity { note, warning, error };

template <>
struct EnumNames<Severity> {
  static constexpr const char* words[] = {"note", "warning", "error"};
};

// "note", "warning" or "error".
inline const char* name(Severity severity) { return name<Severity>(severity); }

// One diagnosis. pintick makes its own through the catalogue (catalogue/kind.hpp).
struct Finding {
  std::string id;
  Severity severity = Severity::note;
  std::string message;  // What was seen, with figures.
  std::string advice;   // What to try next.
  std::string cause{};  // What is inferred, kept apart from what was measured.
  std::vector<std::string> hosts{};
  std::optional<double> at{};          // The x at which a curve shows it.
  std::optional<int> series{};         // Index of that curve in the report.
  std::optional<double> lost_share{};  // Of a profiled run: the share of it that this costs.

  // Every record lists its fields once, for JSON and for passing between ranks.
  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("id", self.id);
    visit("severity", self.severity);
    visit("at", self.at);
    visit("series", self.series);
    visit("lost_share", self.lost_share);
    visit("hosts", self.hosts);
    visit("message", self.message);
    visit("cause", self.cause);
    visit("advice", self.advice);
  }
};

// What a rule returns; empty if it detects nothing.
using Findings = std::vector<Finding>;

}  // namespace pintick
