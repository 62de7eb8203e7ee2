#pragma once

#include <iosfwd>
#include <string_view>

#include "import/import.hpp"
#include "pintick/records/report.hpp"

namespace pintick::tools::read {

// A program names itself within this many bytes, even after some lines of a job script.
inline constexpr std::size_t head_bytes = 4096;

// Turns the text of one format into records. import.cpp holds the table of all readers.
struct Reader {
  bool (*matches)(std::string_view content);
  // Throws an Error that names the cause, but not the file.
  Report (*parse)(std::string_view content, const ReadOptions& options);

  // Only for a format whose files may be too large to hold in memory. `head` is the first
  // `head_bytes` of the file, and `rest` follows it.
  bool (*matches_head)(std::string_view head) = nullptr;
  Report (*parse_stream)(std::string_view head, std::istream& rest) = nullptr;
};

// pintick's own results.
extern const Reader json_reader;
extern const Reader csv_reader;

// The timers of VASP and Quantum ESPRESSO, as the regions of a profile. They are the first rank's,
// so each region has one rank, and the job's size is in Report::launch. Several runs in one text
// become Report::launches.
extern const Reader outcar_reader;
extern const Reader espresso_reader;

// Matches any text: benchmarks' tables, placement listings and typed tables. A program's times or
// rates against ranks, cores, threads or nodes get the tag `scaling`: `strong` or `weak`.
extern const Reader table_reader;

}  // namespace pintick::tools::read
