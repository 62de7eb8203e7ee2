#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "import/import.hpp"

namespace pintick::cli {

// --path and --unit, and the reading that they steer.
class InputOptions {
 public:
  void declare(Options& options) {
    options.choice(
        "--path", given_.path, {"inter", "intra"},
        "Whether the ranks were on several nodes or on one. Default: as recorded, else a guess");
    options.option("--unit", given_.unit, "The unit of columns that name none, such as us or MB/s");
  }

  bool path_given() const { return !given_.path.empty(); }

  std::vector<tools::Input> read(const std::vector<std::string>& files) const {
    tools::FileReader reader(given_);
    std::vector<tools::Input> inputs;
    inputs.reserve(files.size());
    for (const std::string& file : files) inputs.push_back(reader.read(file));
    return inputs;
  }

 private:
  tools::ReadOptions given_;
};

}  // namespace pintick::cli
