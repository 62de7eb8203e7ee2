#pragma once

#include <string>

namespace pintick::profiler {

// Without what compilers and linkers append to the name of a function's part or version.
std::string strip_symbol_suffix(std::string symbol);

// The name as C++ or Fortran source has it, such as `Grid::fill` or `wave::h_psi`.
std::string demangle_symbol(const std::string& symbol, bool keeps_parameters = false);

}  // namespace pintick::profiler
