#pragma once

#include "pintick/base/config.hpp"

namespace pintick {

// What a matrix product does to an operand first, as BLAS's N, T and C: nothing, transpose it, or
// transpose and conjugate it. For a real matrix the last two are the same.
enum class Op { none, transpose, conjugate };

}  // namespace pintick
