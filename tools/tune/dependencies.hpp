#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tune/guard/exchange.hpp"

namespace pintick::tools::tune {

// The files and variables that the trials of a search depend on. Trials that differ in any of them
// must not be mixed. A path in the working directory is relative, and any other is absolute.
class Dependencies {
 public:
  // `named` are known inputs. Each trial gets `copied`, of which logs count only once a trial opens
  // them. `output` is the file for the result.
  Dependencies(const std::vector<std::string>& named, const std::set<std::filesystem::path>& copied,
               const std::string& output);

  void save(const std::filesystem::path& list) const;
  // Takes over what the trials saved with `list` depend on, and returns an empty string. If any of
  // that has changed, describes the first change instead.
  std::string resume_from(const std::filesystem::path& list);
  // Adds what a trial in `trial_directory` read and wrote.
  void add_accesses(const TrialAccesses& accesses, const std::string& trial_directory);
  // Throws Error if an input has changed since it was added. `is_traced` says whether add_accesses
  // has been told of all reads.
  void check_unchanged(bool is_traced);

 private:
  enum class Role : char {
    input = 'i',    // Named, or opened by a trial. It may be absent.
    copied = 'c',   // No trial has opened it, but one may have tested its existence.
    probed = 'p',   // Outside the working directory. A trial has read only its metadata.
    ignored = 'o',  // Another process's output, unless a trial opens it.
    written = 'w',  // The trials' own output, under --writable.
    setting = 's',  // Not a file.
  };
  struct Entry {
    Role role;
    std::string digest = "-";
    std::string stamp{};  // The size and modification time, which are quick to compare.
  };

  void add_file(const std::string& path, Role role);

  std::map<std::string, Entry> entries_;
  std::set<std::filesystem::path> copied_;
};

}  // namespace pintick::tools::tune
