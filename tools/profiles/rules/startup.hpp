#pragma once

#include <ranges>

#include "profiles/rules/evidence.hpp"

namespace pintick::rules_detail {

inline std::string advise_on_startup(const records_detail::ChargedTime& longest) {
  if (longest.callee.starts_with("constructors of"))
    return "Do that library's initialisation at its first use, or do not link it.";
  if (longest.site.function == "(dynamic linker)")
    return "Shorten LD_LIBRARY_PATH, link fewer libraries, or copy them to a local disk.";
  if (longest.callee.starts_with("MPI_"))
    return "Time a program that only calls MPI_Init. If that is slow too, check the hosts' name "
           "lookup, and leave out unused transports, as with `OMPI_MCA_mtl=^ofi,psm,psm2`.";
  return "Shorten or remove what " + longest.site.function +
         " does before MPI_Init. Every rank waits for it.";
}

inline Findings diagnose_startup(const Profile& profile) {
  using catalogue::SlowStartup;
  constexpr std::size_t max_named_count = 3;
  constexpr double min_named_share = 0.1;
  constexpr RankMetric queue = &records_detail::RankValues::startup_queue_seconds;
  const double seconds = profile.startup_seconds.value_or(0);
  const double share = seconds / profile.run.seconds.max;
  // A rank waits for a CPU itself, and then as long again for the others.
  if (!is_significant<SlowStartup>(
          share, seconds - 2 * get_metric(find_highest_rank(profile, queue), queue)))
    return {};
  std::string message = tools::format("Start-up, to the end of MPI_Init, takes {}, {} of the run.",
                                      text::seconds(seconds), text::percent(share));
  // Ranks wait in MPI_Init for one that is late, so the time before it comes first.
  std::vector<records_detail::ChargedTime> rows;
  for (const records_detail::ChargedTime& row : profile.startup) {
    if (rows.size() < max_named_count && row.seconds >= min_named_share * seconds)
      rows.push_back(row);
  }
  if (rows.empty())
    return raise_cause<SlowStartup>(share, message, "Look at the table of start-up.",
                                    "No single place was seen to take that time.");
  std::ranges::stable_partition(rows, [&](const records_detail::ChargedTime& row) {
    return !row.callee.starts_with("MPI_") && row.seconds >= seconds / 2;
  });
  std::vector<std::string> parts;
  for (const records_detail::ChargedTime& row : rows)
    parts.push_back(text::seconds(row.seconds) + " in " +
                    report_detail::format_charge(row, profile));
  message += (profile.ranks.size() > 1 ? " Summed over the ranks: " : " Of that: ") +
             text::join(parts, "; ") + '.';
  return raise_cause<SlowStartup>(share, message, advise_on_startup(rows.front()));
}

}  // namespace pintick::rules_detail
