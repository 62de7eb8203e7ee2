#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings about the files that `pintick report` was given.
namespace pintick::catalogue {

// A column had no unit or no heading, and the message says what was taken.
// Advice: Add the unit to the table's header.
struct AssumedUnit : Kind<AssumedUnit, Severity::note> {
  static constexpr const char* id = "assumed-unit";
};

// Figures beside a benchmark's output could not be read.
// Advice: Give the tool's whole output, with its header.
struct UnreadTable : Kind<UnreadTable, Severity::note> {
  static constexpr const char* id = "unread-table";
};

// `--expect` met no rate to check, a placement listing shows no bound rank, or a survey's baseline
// was not healthy. Advice: Give a bandwidth, a ping-pong or a rate in the same unit.
struct NotChecked : Kind<NotChecked, Severity::note> {
  static constexpr const char* id = "not-checked";
};

// A second link matrix or placement listing was left out, or a table's summary row.
// Advice: Report that file by itself.
struct NotShown : Kind<NotShown, Severity::note> {
  static constexpr const char* id = "not-shown";
};

}  // namespace pintick::catalogue
