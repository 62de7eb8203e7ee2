#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pintick/records/series.hpp"

// The only place that guesses what a series is. It serves tables and the migration. Every guess
// says what it was made from.
namespace pintick::tools::read {

// A table's only column of times against ranks is called "time", whatever its heading says.
void guess_from_heading(Series& series, const std::string& heading);

// Describes a series that came without a description, from its rank count and its name.
void guess_description(Series& series);

// Describes all the series of another tool's text.
void guess_table_descriptions(std::vector<Series>& all);

}  // namespace pintick::tools::read
