#pragma once

#include <ranges>
#include <set>

#include "pintick/catalogue/measurement.hpp"
#include "profiles/rules/evidence.hpp"

// What the machine code of the hot loops shows.
namespace pintick::rules_detail {

using records_detail::HotLoop;
using records_detail::LoopCode;

inline std::vector<HotLoop> select_loops(const Profile& profile,
                                         bool (*is_selected)(const HotLoop&)) {
  return profile.loops | std::views::filter(is_selected) | std::ranges::to<std::vector>();
}

inline bool is_memory_bound(const HotLoop& loop) {
  using catalogue::MemoryBound;
  return loop.cache_bytes > 0 &&
         loop.footprint_bytes >= MemoryBound::cache_factor * loop.cache_bytes &&
         loop.instructions_per_access <= MemoryBound::max_instruction_count;
}

inline bool is_vectorisable(const HotLoop& loop) {
  return (loop.code == LoopCode::scalar || loop.code == LoopCode::reduction) &&
         !is_memory_bound(loop);
}

inline Findings diagnose_unoptimised(const Profile& profile) {
  using catalogue::Unoptimised;
  constexpr std::size_t max_named_count = 3;
  const std::vector<HotLoop> lines =
      select_loops(profile, [](const HotLoop& loop) { return loop.code == LoopCode::unoptimised; });
  const double seconds = sum_seconds(lines);
  const double share = seconds / records_detail::core_seconds(profile);
  if (!is_significant<Unoptimised>(share, seconds)) return {};
  std::set<std::string> functions;
  std::vector<std::string> sites;
  for (const HotLoop& line : lines) {
    if (functions.insert(line.site.function).second && sites.size() < max_named_count)
      sites.push_back(describe_site(line.site, profile));
  }
  if (functions.size() > sites.size())
    sites.push_back("and " + text::count(functions.size() - sites.size(), "more function"));
  return raise_cause<Unoptimised>(
      share,
      tools::format("Code that was compiled without optimisation takes {} of the cores' time: {}.",
                    text::percent(share), text::join(sites, ", ")),
      "Compile with `-O2` or `-O3`. With CMake, pass `-DCMAKE_BUILD_TYPE=Release`.",
      "A debug build, or one without any -O option.");
}

inline Findings diagnose_scalar_code(const Profile& profile) {
  using catalogue::ScalarCode;
  const std::vector<HotLoop> loops = select_loops(profile, is_vectorisable);
  const double all_seconds = records_detail::core_seconds(profile);
  const double share = sum_seconds(loops) / all_seconds;
  if (!is_significant<ScalarCode>(share, sum_seconds(loops))) return {};
  const double regular_seconds = sum_seconds(select_loops(
      profile, [](const HotLoop& loop) { return is_vectorisable(loop) && !loop.is_irregular; }));
  const HotLoop& worst = loops.front();
  return with_lost_share(
      ScalarCode::warning_if(
          regular_seconds >= ScalarCode::warning_share * all_seconds,
          tools::format("Scalar loops take {} of the cores' time, most of all in {}. This CPU has "
                        "{}-bit vectors.",
                        text::percent(share), describe_site(worst.site, profile),
                        worst.cpu_vector_bits),
          std::string("Compile with `-O3 -march=native") +
              (worst.code == LoopCode::reduction
                   ? " -fopenmp-simd`, and give the loop `omp simd reduction`. "
                   : "`. ") +
              "gcc's `-fopt-info-vec-missed` says why a loop stays scalar.",
          worst.is_irregular ? "That loop has calls, branches, indirect addresses or 64-bit "
                               "conversions, so vectors may not pay."
          : worst.code == LoopCode::reduction
              ? "The compiler may not reorder a floating-point sum."
              : "Vectorisation is off, or the compiler cannot rule out that the arrays overlap."),
      share);
}

inline Findings diagnose_memory_bound(const Profile& profile) {
  using catalogue::MemoryBound;
  const std::vector<HotLoop> loops = select_loops(profile, is_memory_bound);
  const double share = sum_seconds(loops) / records_detail::core_seconds(profile);
  if (share < MemoryBound::min_share || sum_seconds(loops) < MemoryBound::min_seconds) return {};
  const HotLoop& worst = loops.front();
  return with_lost_share(
      MemoryBound::note(
          tools::format("Loops that stream through memory take {} of the cores' time. The largest, "
                        "in {}, passes over {}, where the rank has {} of cache.",
                        text::percent(share), describe_site(worst.site, profile),
                        text::bytes(worst.footprint_bytes), text::bytes(worst.cache_bytes)),
          "More cores on the same memory will not help, once its bandwidth is used. Move less "
          "data: fuse the loops over these arrays, block them, or use smaller types.",
          worst.is_irregular ? "Its accesses are irregular, so the limit may be the memory's "
                               "latency. Then order the data as it is used."
                             : "Memory limits it, unless it is blocked for the cache already, "
                               "which the samples cannot show."),
      share);
}

}  // namespace pintick::rules_detail
