// A first result. Copy single_include/pintick beside this file; it needs no library.
//   g++ -O2 -I. first_result.cpp && ./a.out
#include <numeric>
#include <pintick/pintick.hpp>
#include <vector>

namespace pt = pintick;

double sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

int main() {
  const std::vector<double> values(1000, 1.0);
  auto result = pt::measure("sum", [&] { pt::keep(sum(values)); });
  pt::print(result);
}
