#pragma once

#include "pintick/group/group.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::group_detail {

PINTICK_INLINE std::unique_ptr<Group> Group::select(bool is_member) const {
  return split(is_member ? std::optional(0) : std::nullopt, 0);
}

PINTICK_INLINE double Group::reduce_min(double value) const {
  reduce({&value, 1}, Operator::min);
  return value;
}

PINTICK_INLINE double Group::reduce_max(double value) const {
  reduce({&value, 1}, Operator::max);
  return value;
}

PINTICK_INLINE double Group::reduce_sum(double value) const {
  reduce({&value, 1}, Operator::sum);
  return value;
}

PINTICK_INLINE bool Group::is_true_on_any_rank(bool value) const {
  return reduce_max(value ? 1 : 0) > 0;
}

PINTICK_INLINE void Group::throw_if_any_failed(
    const std::optional<std::string>& local_message) const {
  // The lowest rank that failed, and whether all failed.
  double minima[] = {static_cast<double>(local_message ? rank() : size()),
                     local_message ? 1.0 : 0.0};
  reduce(minima, Operator::min);
  const auto failed_rank = static_cast<int>(minima[0]);
  if (failed_rank == size()) return;
  std::string message = local_message.value_or("");
  if (minima[1] == 0)
    message = "rank " + std::to_string(failed_rank) + " on " + host_name() + ": " + message;
  throw mpi::AgreedError(broadcast_bytes(message, failed_rank));
}

}  // namespace pintick::group_detail
PINTICK_DETAIL_END_UNTIMED
