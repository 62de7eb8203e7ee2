#pragma once

#include <optional>

#include "placement/rank_plan.hpp"

namespace pintick::cli {

// What is bound to single CPUs, inside the rank's.
enum class Bind { rank, workers, all };

// Where a program's threads will run, once it is started in this process's place.
struct RankBinding {
  Plan plan;
  CpuSet cpus;  // The rank's, which hold its threads' places.
  Bind bind = Bind::workers;
  bool sets_threads = true;

  // Takes OMP_NUM_THREADS if the request has no count. `keep_share` leaves the rank the CPUs that
  // so few threads do not need, since that variable says nothing of its other workers. Unless
  // `requested_bind` says otherwise, only such a rank is bound, not its threads. `default_bind` is
  // for the other ranks, if neither `requested_bind`, a variable nor the policy has the threads
  // bound.
  static RankBinding choose(const tools::RankLaunch& rank, tools::RankRequest request,
                            std::optional<Bind> requested_bind, Bind default_bind, bool keep_share);

  // Sets this process's mask and variables.
  void apply() const;
};

}  // namespace pintick::cli
