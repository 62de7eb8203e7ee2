#pragma once

#include <string>
#include "pintick/base/error.hpp"
#include "pintick/kernels/node/isa.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::node_detail {

PINTICK_INLINE void throw_unsupported(kernels::Isa isa) {
  throw Error{std::string{"this processor cannot run the "} + name(isa) + " kernels; use " +
              name(kernels::best_isa())};
}

}  // namespace pintick::node_detail
PINTICK_DETAIL_END_UNTIMED
