#pragma once

#include "pintick/omp/first_error.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::omp_detail {

PINTICK_INLINE void FirstError::rethrow() const {
  if (error_) std::rethrow_exception(error_);
}

}  // namespace pintick::omp_detail
PINTICK_DETAIL_END_UNTIMED
