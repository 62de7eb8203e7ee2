// PINTICK_REGION in each kind of place where it may stand.

#include "step.hpp"

#define TWO_REGIONS        \
  PINTICK_REGION("first"); \
  PINTICK_REGION("second")

namespace {

template <class T>
void generic(const T& name) {
  PINTICK_REGION("generic");
  PINTICK_REGION(name);
}

struct Axis {
  bool is_x;
};
bool operator==(const char*, Axis axis) { return axis.is_x; }

}  // namespace

PINTICK_REGION("all");

int main() {
  step();
  for (int i = 0; i < 9; ++i) step_elsewhere();
  {
    TWO_REGIONS;
  }
  generic("ab");
  generic("cd");
  [] { PINTICK_REGION("lambda"); }();
  for (int i = 0; i < 4; ++i) {
    PINTICK_REGION("x" == Axis{i == 0} ? "row" : "col");
  }
}
