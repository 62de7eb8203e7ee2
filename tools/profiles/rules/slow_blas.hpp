#pragma once

#include <algorithm>
#include <string>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/report.hpp"
#include "pintick/rules/profile/off_cpu.hpp"
#include "profiles/rules/evidence.hpp"
#include "support/catalogue/profile.hpp"

namespace pintick {
namespace rules_detail {

// The command that times `shape` in its library, beside pintick's own kernel. Single precision has
// none, so it gets that of double precision.
inline std::string bench_line(const GemmShape& shape) {
  const bool complex = shape.routine == "zgemm" || shape.routine == "cgemm";
  return std::string("pintick bench ") + (complex ? "zgemm" : "dgemm") + " --size " +
         records_detail::format_gemm_size(shape) + " --trans " + text::shell_word(shape.trans) +
         (shape.library.empty() ? "" : " --blas " + text::shell_word(shape.library));
}

inline Findings slow_blas(const Profile& profile) {
  using catalogue::SlowBlas;
  double cpu = 0;
  double delay_seconds = 0;
  for (const RankProfile& rank : profile.ranks) {
    cpu += rank.cpu_seconds.value_or(0);
    delay_seconds += compute_lost_cpu_seconds(rank);
  }
  const GemmShape* dominant = nullptr;
  double seconds = 0;
  double allowed = 0;
  for (const GemmShape& shape : profile.gemm) {
    if (shape.allowed_seconds <= 0) continue;
    if (dominant == nullptr) dominant = &shape;
    if (shape.library != dominant->library) continue;
    seconds += shape.seconds;
    allowed += shape.allowed_seconds;
  }
  const double all = records_detail::core_seconds(profile);
  // The library is not to blame for the time that its threads had no CPU.
  const double running = cpu > 0 ? seconds * cpu / (cpu + delay_seconds) : 0;
  if (dominant == nullptr || seconds < std::max(SlowBlas::min_share * all, SlowBlas::min_seconds) ||
      allowed >= SlowBlas::rate_share * running) {
    return {};
  }
  const bool single = dominant->routine == "sgemm" || dominant->routine == "cgemm";
  return with_lost_share(
      SlowBlas::warning(
          text::format("Matrix products take %s. The commonest, %s %s %s, runs at "
                       "%s where this core's peak is %s. The library is %s.",
                       text::seconds(seconds).c_str(), dominant->routine.c_str(),
                       dominant->trans.c_str(), records_detail::format_gemm_size(*dominant).c_str(),
                       text::quantity(dominant->flops / dominant->seconds, "flop/s").c_str(),
                       text::quantity(dominant->flops / dominant->peak_seconds, "flop/s").c_str(),
                       dominant->library.c_str()),
          "Link OpenBLAS, BLIS or the vendor's BLAS for this processor, and unset variables that "
          "choose its kernel, such as OPENBLAS_CORETYPE. `" +
              bench_line(*dominant) + "` times this shape" +
              std::string(single ? " in double precision" : "") +
              "; add a --blas for each library that you could link.",
          "The reference BLAS, or a kernel for an older processor."),
      (running - allowed) / all);
}

}  // namespace rules_detail
}  // namespace pintick
