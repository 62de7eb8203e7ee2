#include "profiles/rows.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace pintick::tools {

std::vector<std::size_t> order_by_value(const std::vector<double>& values) {
  const auto get_value = [&](std::size_t i) { return std::isnan(values[i]) ? 0 : values[i]; };
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return get_value(a) > get_value(b); });
  return order;
}

void sort_by_bytes(std::vector<Traffic>& traffic) {
  std::vector<double> bytes;
  for (const Traffic& pair : traffic) bytes.push_back(pair.bytes);
  std::vector<Traffic> sorted;
  for (const std::size_t index : order_by_value(bytes)) sorted.push_back(traffic[index]);
  traffic = std::move(sorted);
}

void ProfileLists::add(const Profile& profile) {
  libraries.add_all(profile.libraries);
  functions.add_all(profile.functions);
  call_sites.add_all(profile.call_sites);
  message_sizes.add_all(profile.message_sizes);
  gemm.add_all(profile.gemm);
  parallel_regions.add_all(profile.parallel_regions);
  lines.add_all(profile.lines);
  library_calls.add_all(profile.library_calls);
  files.add_all(profile.files);
  io_calls.add_all(profile.io_calls);
  page_faults.add_all(profile.page_faults);
  locks.add_all(profile.locks);
  sleeps.add_all(profile.sleeps);
  startup.add_all(profile.startup);
  solvers.add_all(profile.solvers);
  loops.add_all(profile.loops);
  transforms.add_all(profile.transforms);
  for (const StackTime& stack : profile.stacks) stacks.add(stack.frames, stack.seconds);
  // A function has a row for each region, and each repeats its total.
  std::set<std::string> counted;
  for (const FunctionTime& function : profile.functions) {
    const std::string key = make_function_key(function.name, function.library);
    if (function.total_seconds && counted.insert(key).second)
      total_seconds[key] += *function.total_seconds;
  }
}

void ProfileLists::store(Profile& profile, std::size_t max_row_count,
                         std::size_t max_stack_node_count) const {
  profile.libraries = libraries.list_longest(max_row_count);
  profile.call_sites = call_sites.list_longest(max_row_count);
  profile.message_sizes = message_sizes.list_longest(max_merged_rows);
  profile.gemm = gemm.list_longest(max_row_count);
  profile.parallel_regions = parallel_regions.list_longest(max_row_count);
  profile.lines = lines.list_longest(max_row_count);
  profile.library_calls = library_calls.list_longest(max_row_count);
  profile.files = files.list_longest(max_row_count);
  profile.io_calls = io_calls.list_longest(max_row_count);
  profile.page_faults = page_faults.list_longest(max_row_count);
  profile.locks = locks.list_longest(max_row_count);
  profile.sleeps = sleeps.list_longest(max_row_count);
  profile.startup = startup.list_longest(max_row_count);
  profile.solvers = solvers.list_longest(max_row_count);
  profile.loops = loops.list_longest(max_row_count);
  profile.transforms = transforms.list_longest(max_row_count);
  profile.stacks = stacks.list_stacks(max_stack_node_count);

  std::vector<FunctionTime> rows = functions.list_longest(SIZE_MAX);
  std::vector<double> totals;
  std::set<std::string> seen;
  for (FunctionTime& row : rows) {
    const auto total = total_seconds.find(make_function_key(row.name, row.library));
    if (total != total_seconds.end()) row.total_seconds = total->second;
    totals.push_back(
        total != total_seconds.end() && seen.insert(total->first).second ? total->second : 0);
  }
  std::vector<bool> has_large_total(rows.size());
  const std::vector<std::size_t> by_total = order_by_value(totals);
  for (std::size_t i = 0; i < std::min(max_row_count, rows.size()); ++i)
    has_large_total[by_total[i]] = totals[by_total[i]] > 0;
  profile.functions.clear();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // A row without own time exists only to carry the total.
    if (has_large_total[i] || (i < max_row_count && rows[i].seconds != 0))
      profile.functions.push_back(std::move(rows[i]));
  }
}

}  // namespace pintick::tools
