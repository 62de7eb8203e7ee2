#pragma once

#include <concepts>
#include <type_traits>
#include <vector>

#include "pintick/measure/sync.hpp"

namespace pintick::measure_detail {

// Stands for the function that the loop passes to sample().
struct TimedSpan {
  double operator()() const;
};

// Without `override`, a member with another signature hides the hook, and is never called.
template <class Sync>
concept KeepsHookSignatures = requires {
  static_cast<void (Sync::*)()>(&Sync::begin);
  static_cast<void (Sync::*)(std::size_t)>(&Sync::select_point);
  static_cast<void (Sync::*)(std::vector<double>&)>(&Sync::agree);
  static_cast<void (Sync::*)(std::vector<double>&)>(&Sync::average_over_ranks);
  static_cast<void (Sync::*)(Result&)>(&Sync::collect);
  static_cast<void (Sync::*)(const char*)>(&Sync::abort);
  static_cast<bool (Sync::*)() const>(&Sync::allows_batches);
  static_cast<bool (Sync::*)() const>(&Sync::watches_process);
};

}  // namespace pintick::measure_detail

namespace pintick {

// A type derived from NoSync that overrides some of its hooks, or has its own sample(timed).
template <class Sync>
concept SyncPolicy = std::derived_from<Sync, NoSync> && measure_detail::KeepsHookSignatures<Sync> &&
                     requires(Sync& sync) {
                       { sync.sample(measure_detail::TimedSpan{}) } -> std::convertible_to<double>;
                     };

}  // namespace pintick

namespace pintick::measure_detail {

// The type of &Sync::member names the class that declares the member.
template <class Pointer>
inline constexpr bool is_default_hook = false;
template <class Function>
inline constexpr bool is_default_hook<Function NoSync::*> = true;

template <class Sync>
concept SingleProcess = is_default_hook<decltype(&Sync::agree)>;

template <class Sync>
concept CanAverage = SingleProcess<Sync> || !is_default_hook<decltype(&Sync::average_over_ranks)>;

// A derived policy that redefines no member. That is legal, but it is also how a misspelling shows.
template <class Sync>
concept IdleSync =
    !std::same_as<Sync, NoSync> && SingleProcess<Sync> && is_default_hook<decltype(&Sync::begin)> &&
    is_default_hook<decltype(&Sync::select_point)> &&
    is_default_hook<decltype(&Sync::template sample<TimedSpan>)> &&
    is_default_hook<decltype(&Sync::collect)> && is_default_hook<decltype(&Sync::abort)> &&
    is_default_hook<decltype(&Sync::allows_batches)> &&
    is_default_hook<decltype(&Sync::watches_process)>;

}  // namespace pintick::measure_detail
