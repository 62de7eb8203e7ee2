// A product in an exit handler runs after the thread's own objects are destroyed.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "pintick/kernels/omp/dgemm.hpp"

namespace {

void multiply_or_exit(std::size_t m, std::size_t n, std::size_t k) {
  const std::vector<double> ones(std::max(m, n) * k, 1);
  std::vector<double> c(m * n);
  const auto rows = static_cast<std::ptrdiff_t>(m);
  const auto terms = static_cast<std::ptrdiff_t>(k);
  pintick::omp::dgemm(rows, static_cast<std::ptrdiff_t>(n), terms, 1, ones.data(), rows,
                      ones.data(), terms, 0, c.data(), rows);
  if (c != std::vector<double>(m * n, static_cast<double>(k))) std::_Exit(1);
}

// The team shares B in the first, and splits k in the second.
void multiply_both_ways() {
  multiply_or_exit(400, 100, 100);
  multiply_or_exit(16, 16, 4000);
}

}  // namespace

int main() {
  omp_set_num_threads(2);
  multiply_both_ways();
  return std::atexit(multiply_both_ways);
}
