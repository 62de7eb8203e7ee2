#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "support/descriptor.hpp"
#include "tune/app.hpp"
#include "tune/paths.hpp"

// Keeps the user's files apart from the trials.
namespace pintick::tools::tune {

inline constexpr const char* default_directory = "pintick-tune";

// The files of which each trial gets a copy. Links are followed, so that no trial writes through.
class Inputs {
 public:
  // Takes those of `named` that are in the working directory, or without any all of it, and never
  // `excluded`. Throws Error if a named one is missing, or if the whole directory is too large.
  Inputs(const std::vector<std::string>& named, const std::vector<std::string>& excluded);

  // Ignores a file outside the working directory, which the trial reads where it is.
  void add_if_inside(const std::string& file);
  // Makes `directory` anew, with `edited` in place of those files' own text.
  void copy_to(const std::filesystem::path& directory, const Files& edited) const;
  const std::set<std::filesystem::path>& paths() const { return paths_; }

 private:
  void add(const std::filesystem::path& path, bool limited);

  std::set<std::filesystem::path> excluded_;
  std::set<std::filesystem::path> paths_;  // Each directory sorts before its content.
  std::uintmax_t bytes_ = 0;
};

// Writes the files into `directory`, which it makes if need be.
void write_files(const std::filesystem::path& directory, const Files& files);

// Throws an Error if the directory for the trials holds the user's files, which no trial would get.
void check_trial_directory(const std::filesystem::path& directory);

// Holds a directory against other searches while it lives. Throws Error if one has it.
class DirectoryLock {
 public:
  explicit DirectoryLock(const std::filesystem::path& directory);

 private:
  Descriptor descriptor_;
};

}  // namespace pintick::tools::tune
