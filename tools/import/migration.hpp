#pragma once

#include <vector>

#include "pintick/records/report.hpp"

// Fills in the fields that earlier versions of pintick did not save, so that no other code needs a
// case for old files. It changes no saved value. tests/saved_results tests it against the fixtures.
namespace pintick::tools::read {

// For a point that was saved without `interval`, as in every CSV file.
IntervalKind infer_interval_kind(const Point& point);

// `has_description` is whether the file has a description of the series, however incomplete.
// `may_be_from_library` is whether a user's program may have saved the file.
void migrate_series(Series& series, bool has_description, bool may_be_from_library);

// `has_description` has an entry for each of report.series.
void migrate_report(Report& report, const std::vector<bool>& has_description);

}  // namespace pintick::tools::read
