#pragma once

#include <optional>
#include <string>

#include "pintick/base/config.hpp"
#include "pintick/placement/kmp.hpp"
#include "pintick/placement/policies.hpp"

namespace pintick {

// A policy chosen at run time: compact, scatter, balanced, list:3,1,8-11 or kmp:STRING.
class NamedPolicy {
 public:
  // Throws Error for an unknown name, or a bad list or KMP string.
  explicit NamedPolicy(const std::string& name);

  // The name as given, trimmed and in lower case.
  const std::string& name() const { return name_; }

  // Calls `action` with the policy that the name stands for.
  template <class Action>
  auto visit(Action&& action) const {
    if (list_) return action(*list_);
    if (kmp_) return action(*kmp_);
    if (name_ == "compact") return action(Compact{});
    if (name_ == "scatter") return action(Scatter{});
    return action(Balanced{});
  }

 private:
  std::string name_;
  std::optional<List> list_;
  std::optional<Kmp> kmp_;
};

}  // namespace pintick

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/named_policy.ipp"
#endif
