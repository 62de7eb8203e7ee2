#pragma once

#include <stdexcept>

#include "pintick/base/config.hpp"

namespace pintick {

// Thrown by set-up. The message names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pintick
