#pragma once

#include "pintick/base/cpu_set.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/kmp_setting.hpp"
#include "pintick/placement/named_policy.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick {

PINTICK_INLINE NamedPolicy::NamedPolicy(const std::string& name)
    : name_(text::lower(text::trim(name))) {
  if (name_.starts_with("list:")) {
    list_ = List{parse_cpu_list(name_.substr(5))};
  } else if (name_.starts_with("kmp:")) {
    kmp_ = Kmp(text::trim(name).substr(4));
  } else if (!placement_detail::one_of(name_, "compact scatter balanced")) {
    throw Error("unknown policy " + text::quoted(name) +
                "; use compact, scatter, balanced, list:CPUS or kmp:STRING");
  }
}

}  // namespace pintick
PINTICK_DETAIL_END_UNTIMED
