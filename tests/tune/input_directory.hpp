#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>

#include "tune/workspace.hpp"

// A fresh working directory with these files, for as long as it lives.
class InputDirectory {
 public:
  explicit InputDirectory(const pintick::tools::tune::Files& files)
      : path_((std::filesystem::temp_directory_path() / "pintick-XXXXXX").string()) {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
    pintick::tools::tune::write_files(path_, files);
    std::filesystem::current_path(path_);
  }
  InputDirectory(const InputDirectory&) = delete;
  InputDirectory& operator=(const InputDirectory&) = delete;
  ~InputDirectory() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::string path_;
};
