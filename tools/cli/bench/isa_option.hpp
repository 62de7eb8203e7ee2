#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "pintick/kernels/node/isa.hpp"

namespace pintick::cli {

class IsaOption {
 public:
  void declare(Options& options) {
    std::vector<std::string> names;
    for (const kernels::Isa isa : kernels::all_isas) names.emplace_back(name(isa));
    options.choice("--isa", name_, names, "The instruction set. Default: the fastest here");
  }

  kernels::Isa chosen() const {
    for (const kernels::Isa isa : kernels::all_isas) {
      if (name_ == name(isa)) return isa;
    }
    return kernels::best_isa();
  }

 private:
  std::string name_;
};

}  // namespace pintick::cli
