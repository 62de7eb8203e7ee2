#pragma once

#include <string>

#include "support/descriptor.hpp"

namespace pintick::tools::tune {

// The TMPDIR that the ranks of one trial share on one host. Each holds a shared lock on it.
class SharedTemporaryDirectory {
 public:
  // Creates it unless another rank has. Throws Error.
  explicit SharedTemporaryDirectory(std::string path);

  const std::string& get_path() const { return path_; }
  // Removes it with its content if no other rank holds it.
  void release();

 private:
  std::string path_;
  Descriptor lock_;
};

}  // namespace pintick::tools::tune
