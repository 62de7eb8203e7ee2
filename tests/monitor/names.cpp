// Functions whose names differ only in their parameters, or late in a long template argument list.
#include <map>
#include <string>
#include <vector>

#include "cpu_time.h"

namespace solver {

struct RowMajor {};
struct ColumnMajor {};
using Table = std::map<std::string, std::vector<std::map<std::string, std::vector<double>>>>;

OWN_FRAME void scale(int /*factor*/) { USE_CPU(0.08); }
OWN_FRAME void scale(double /*factor*/) { USE_CPU(0.08); }

template <class Input, class Layout, class Output>
OWN_FRAME void transform_table() {
  USE_CPU(0.08);
}

}  // namespace solver

int main() {
  solver::scale(1);
  solver::scale(1.0);
  solver::transform_table<solver::Table, solver::RowMajor, solver::Table>();
  solver::transform_table<solver::Table, solver::ColumnMajor, solver::Table>();
}
