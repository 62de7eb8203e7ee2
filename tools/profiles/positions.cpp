#include "profiles/positions.hpp"

#include <algorithm>
#include <map>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/report/stack_text.hpp"
#include "profiles/rows.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

// A shorter call is ordinary communication.
constexpr double min_stall_seconds = 1;

std::string describe_group(const RankPosition& group) {
  const std::vector<std::string>& frames = group.frames;
  std::string place = group.call.empty() ? group.state : "in " + group.call;
  // The last frame of a stack in MPI is the call itself.
  const std::size_t skipped_count = group.call.empty() ? 0 : 1;
  if (frames.size() > skipped_count)
    place += (group.call.empty() ? " in " : " from ") +
             text::quoted(frames[frames.size() - 1 - skipped_count]);
  return tools::format("{} {} for {}", report_detail::format_rank_list(group.ranks), place,
                       text::seconds(group.seconds));
}

}  // namespace

std::vector<RankPosition> group_positions(const std::vector<RankPosition>& positions) {
  std::map<std::string, std::size_t> index;
  std::vector<RankPosition> groups;
  for (const RankPosition& position : positions) {
    // MPI spins on some ranks and sleeps on others.
    const std::string key = (position.call.empty() ? position.state : position.call) + '\n' +
                            text::join(position.frames, "\n");
    const auto [known, is_new] = index.emplace(key, groups.size());
    if (is_new) {
      groups.push_back(position);
      continue;
    }
    RankPosition& group = groups[known->second];
    group.ranks.insert(group.ranks.end(), position.ranks.begin(), position.ranks.end());
    group.seconds = std::min(group.seconds, position.seconds);
  }
  std::vector<double> sizes;
  for (const RankPosition& group : groups) sizes.push_back(static_cast<double>(group.ranks.size()));
  std::vector<RankPosition> sorted;
  for (const std::size_t i : order_by_value(sizes)) sorted.push_back(std::move(groups[i]));
  return sorted;
}

std::string describe_stall(const std::vector<RankPosition>& groups) {
  const auto stalled = std::ranges::find_if(groups, [](const RankPosition& group) {
    return !group.call.empty() && group.seconds >= min_stall_seconds;
  });
  if (stalled == groups.end()) return "";
  if (groups.size() == 1) return "No rank differs: " + describe_group(*stalled) + '.';
  // Of the others, a rank outside MPI is likelier to be the cause than one that waits too.
  const RankPosition* odd = nullptr;
  for (const RankPosition& group : groups) {
    if (&group != &*stalled && (odd == nullptr || group.call.empty() || !odd->call.empty()))
      odd = &group;
  }
  const bool is_odd = odd->ranks.size() < stalled->ranks.size() || odd->call.empty();
  return tools::format("{}: {}, against {}.", is_odd ? "The odd one out" : "The ranks differ",
                       describe_group(*odd), describe_group(*stalled));
}

}  // namespace pintick::tools
