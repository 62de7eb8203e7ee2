#pragma once

#include <atomic>
#include <exception>

#include "pintick/base/config.hpp"

namespace pintick::omp_detail {

// Carries an exception out of a parallel region, which it may not leave by itself.
class FirstError {
 public:
  template <class Body>
  void attempt(Body body) noexcept {
    try {
      body();
    } catch (...) {
      if (!has_error_.exchange(true)) error_ = std::current_exception();
    }
  }

  bool has_error() const { return has_error_; }

  // Call after the region.
  void rethrow() const;

 private:
  std::atomic<bool> has_error_{false};
  std::exception_ptr error_;
};

}  // namespace pintick::omp_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/omp/first_error.ipp"
#endif
