#pragma once

#include <functional>
#include <map>
#include <string>

#include "command.hpp"
#include "pintick/records/report.hpp"

namespace pintick::cli {

// --format, --output and --fail-on. Only the first rank writes.
class OutputOptions {
 public:
  using Writer = std::function<std::string(const Report&)>;

  // A further value for --format, if called before declare; afterwards, another writer for one.
  void add_format(const std::string& name, Writer writer) { extra_[name] = std::move(writer); }
  // `with_stacks` offers the formats of a profile's call stacks.
  void declare(Options& options, bool with_stacks = false);
  // Ends the text of a report that has no findings.
  void set_closing_line(const std::string& line) { closing_line_ = line; }

  // Refuses an unwritable --output before a long run rather than after. Collective under MPI.
  void check() const;
  // The format in force: as given, else by the ending of --output, else "text".
  std::string format() const;
  // Of --output. Empty without one.
  const std::string& path() const { return path_; }
  // Writes the report and returns the exit status that --fail-on asks for.
  int deliver(Report report) const;
  // The same for a result that was measured earlier, and so does not get this version's stamp.
  int pass_on(Report report) const;
  // For output that is not a report, such as a rankfile.
  void deliver_text(const std::string& content) const;

  // The steps of deliver(). Only get_destination() calls MPI, so another thread may take the rest.
  // It returns this process's file, or an empty string for standard output.
  std::string get_destination() const;
  static void stamp(Report& report);
  std::string render(Report report) const;
  static void send(const std::string& destination, const std::string& content);

 private:
  std::string format_;
  std::string path_;
  std::string fail_on_;
  std::string closing_line_;
  std::map<std::string, Writer> extra_;
};

}  // namespace pintick::cli
