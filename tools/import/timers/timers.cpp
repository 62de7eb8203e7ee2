#include <algorithm>
#include <istream>
#include <string_view>

#include "import/limits.hpp"
#include "import/reader.hpp"
#include "import/text/lines.hpp"
#include "import/timers/espresso_output.hpp"
#include "import/timers/outcar.hpp"
#include "pintick/base/error.hpp"
#include "pintick/catalogue/run.hpp"
#include "support/format.hpp"

namespace pintick::tools::read {
namespace timers {
namespace {

constexpr std::size_t max_runs = 1000;

// Whether the line around some occurrence of `mark` passes the test.
bool has_matching_line(std::string_view content, std::string_view mark,
                       bool (*test)(std::string_view)) {
  for (std::size_t at = content.find(mark); at != std::string_view::npos;) {
    const std::size_t start = content.find_last_of("\r\n", at) + 1;
    const std::size_t end = std::min(content.find_first_of("\r\n", at), content.size());
    if (test(content.substr(start, end - start))) return true;
    at = content.find(mark, end);
  }
  return false;
}

bool starts_outcar(std::string_view text) {
  return has_matching_line(text, "vasp.", OutcarRun::starts);
}
bool starts_espresso(std::string_view text) {
  return has_matching_line(text, " starts ", EspressoRun::starts);
}
bool is_outcar(std::string_view text) {
  return has_matching_line(text, ": real time", OutcarRun::is_timer) ||
         starts_outcar(text.substr(0, head_bytes));
}

bool is_espresso_output(std::string_view text) {
  return has_matching_line(text, " WALL", EspressoRun::is_timer) || starts_espresso(text);
}

// Cuts a text that arrives in pieces into lines, and those into runs.
template <class Run>
class RunsReader {
 public:
  void read(std::string_view piece) {
    for (const char c : piece) {
      if (c == '\n' || c == '\r') {
        end_line();
        if (c == '\n') ++number_;
      } else if (line_.size() < max_line_length) {
        line_ += c;
      }
    }
  }

  Report finish() {
    // A last line without its ending may have lost digits, which matters before the decimal point.
    const std::size_t number = line_.find_last_not_of("0123456789");
    if (number + 1 == line_.size() || (number < line_.size() && line_[number] == '.')) end_line();
    if (!run_.timed() && runs_.empty()) {
      throw Error(
          "it is a program's output, but ends before its first timer; give VASP's OUTCAR, not its"
          " screen output, or the whole output of Quantum ESPRESSO");
    }
    if (run_.timed()) {
      runs_.push_back(run_.finish());
    } else {
      runs_.back().findings.push_back(catalogue::IncompleteRun::note(
          tools::format("The program starts again at line {}, and no timer follows. Only what "
                        "comes before is read.",
                        start_),
          "", "That is a run that did not finish, or the job's screen output added to the file."));
    }
    if (runs_.size() == 1) return std::move(runs_.front());
    Report all;
    all.launches = std::move(runs_);
    return all;
  }

 private:
  void end_line() {
    if (std::ranges::any_of(line_, [](char c) { return (c & 0x80) != 0; }))
      line_ = normalise_characters(line_);
    if (Run::starts(line_) && run_.timed()) {
      check_limit(runs_.size() + 1, max_runs, "runs");
      runs_.push_back(std::exchange(run_, Run()).finish());
      start_ = number_;
    }
    run_.read(line_);
    line_.clear();
  }

  Run run_;
  std::vector<Report> runs_;
  std::string line_;
  std::size_t number_ = 1;
  std::size_t start_ = 1;
};

// `rest` follows `first`, if it is given.
template <class Run>
Report read_runs(std::string_view first, std::istream* rest = nullptr) {
  RunsReader<Run> reader;
  reader.read(first);
  std::string piece(std::size_t{1} << 16, '\0');
  while (rest && rest->read(piece.data(), static_cast<std::streamsize>(piece.size())).gcount() > 0)
    reader.read(std::string_view(piece).substr(0, static_cast<std::size_t>(rest->gcount())));
  if (rest && rest->bad()) throw Error("reading it failed midway; check its disk, and try again");
  return reader.finish();
}

template <class Run>
constexpr Reader make_reader(bool (*matches)(std::string_view),
                             bool (*matches_head)(std::string_view)) {
  return {matches,
          [](std::string_view content, const ReadOptions&) { return read_runs<Run>(content); },
          matches_head,
          [](std::string_view head, std::istream& rest) { return read_runs<Run>(head, &rest); }};
}

}  // namespace
}  // namespace timers

constinit const Reader outcar_reader =
    timers::make_reader<timers::OutcarRun>(timers::is_outcar, timers::starts_outcar);
constinit const Reader espresso_reader =
    timers::make_reader<timers::EspressoRun>(timers::is_espresso_output, timers::starts_espresso);

}  // namespace pintick::tools::read
