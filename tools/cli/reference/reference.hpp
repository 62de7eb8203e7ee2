#pragma once

#include <string>

// Both are made from the registered commands and the options that they declare.
namespace pintick::cli {

// pintick(1), in roff.
std::string manual_page();

// A script for bash's `complete`.
std::string bash_completion();

}  // namespace pintick::cli
