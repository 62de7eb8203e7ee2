#pragma once

#include "pintick/records/report.hpp"

namespace pintick::tools {

// Adds what `report.launches` say together: their times, a scaling study of those at several sizes,
// their findings, and one launch's regions to show.
void summarise_launches(Report& report);

// Whether a series is one that summarise_launches makes. Each finding that it makes points to one.
bool summarises_launches(const Series& series);

}  // namespace pintick::tools
