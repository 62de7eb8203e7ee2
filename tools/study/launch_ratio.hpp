#pragma once

#include <cstddef>
#include <vector>

#include "pintick/records/time_ratio.hpp"

// Statistics in which a whole launch is one sample.
namespace pintick::tools {

// The times without those of outlier launches, which took far longer than the median. At most one
// launch in four is left out, since more than that is how the program behaves.
std::vector<double> remove_outliers(std::vector<double> seconds);

// The bound that Student's t stays within, on both sides, with this chance.
double compute_t_quantile(double confidence, std::size_t degrees_of_freedom);

// The ratio of the geometric means, `after` over `before`, with Student's interval. Each side needs
// two or more times above 0. Outlier launches are left out.
TimeRatio compute_launch_ratio(const std::vector<double>& before, const std::vector<double>& after,
                               double confidence);

}  // namespace pintick::tools
