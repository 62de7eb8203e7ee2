#pragma once

#include <type_traits>

#include "pintick/base/config.hpp"

namespace pintick {

// Runs untimed before each sample. Turns batching off, since the body may use up what it prepares.
template <class Function>
struct Setup {
  Function function;
};
template <class Function>
Setup(Function) -> Setup<Function>;

// Waits for asynchronous work: before the clock starts, and again before it stops.
template <class Function>
struct Wait {
  Function function;
};
template <class Function>
Wait(Function) -> Wait<Function>;

namespace measure_detail {

template <template <class> class Kind, class Hook>
inline constexpr bool is_hook = false;
template <template <class> class Kind, class Function>
inline constexpr bool is_hook<Kind, Kind<Function>> = true;
template <class Hook>
inline constexpr bool is_any_hook = is_hook<Setup, Hook> || is_hook<Wait, Hook>;

// The hook for one point of a sweep.
template <template <class> class Kind, class Function, class Value>
auto with_value(Kind<Function>& hook, [[maybe_unused]] const Value& value) {
  if constexpr (std::is_invocable_v<Function&, const Value&>) {
    auto call = [&] { hook.function(value); };
    return Kind<decltype(call)>{call};
  } else {
    return Kind<Function&>{hook.function};
  }
}

template <template <class> class Kind, class Hook>
void call_if([[maybe_unused]] Hook& hook) {
  if constexpr (is_hook<Kind, Hook>) hook.function();
}

}  // namespace measure_detail
}  // namespace pintick
