#include "tune/app.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "support/format.hpp"

namespace pintick::tools::tune {
namespace {

// Groups wait for the one with most k-points. This much more work than the mean is accepted.
constexpr double uneven_groups_factor = 1.2;
// Before the k-points are known. It gives 1, 2 and 4 groups.
constexpr int assumed_k_points = 4;
constexpr std::size_t max_input_text_bytes = std::size_t{64} << 20;

}  // namespace

std::vector<int> list_k_point_group_counts(int ranks, int k_points) {
  if (k_points == 0) k_points = assumed_k_points;
  std::vector<int> all;
  for (int groups = 1; groups <= std::min(ranks, k_points); ++groups) {
    const int most_in_one = (k_points + groups - 1) / groups;
    if (ranks % groups == 0 && 1.0 * most_in_one * groups <= uneven_groups_factor * k_points)
      all.push_back(groups);
  }
  if (all.size() <= 3) return all;
  return {1, all[all.size() / 2], all.back()};
}

std::string check_k_point_groups(const std::string& name, const std::string& groups, int ranks,
                                 int k_points) {
  const int count = parse_positive_integer(groups);
  if (count == 0 || ranks % count != 0) return name + " must divide the ranks";
  if (k_points > 0 && count > k_points)
    return name + " is more than the " + text::count(static_cast<std::size_t>(k_points), "k-point");
  return "";
}

std::string read_input_text(const std::string& path) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  const std::ifstream file(failure ? "" : path, std::ios::binary);
  if (!file) {
    throw Error(tools::format("cannot read {}: {}; run tune in the directory that holds the inputs",
                              text::quoted(path),
                              failure ? failure.message() : std::strerror(errno)));
  }
  if (size > max_input_text_bytes) {
    throw Error(tools::format("{} is past the limit of {} MiB for a file that tune edits",
                              text::quoted(path), max_input_text_bytes >> 20));
  }
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

}  // namespace pintick::tools::tune
