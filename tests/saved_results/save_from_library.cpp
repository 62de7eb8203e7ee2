// Saves one result of each kind that the library makes without any package.
#include <pintick/pintick.hpp>

namespace pt = pintick;

int main() {
  pt::Loop loop{pt::MonotonicClock{}, pt::NoSync{}, pt::ForSamples{8}};
  const auto body = [] { return pt::doublings(1, 64).size(); };
  pt::save(loop.run("body", pt::Flops{7}, body), "library-result.json");
  pt::save(pt::to_report(loop.compare("first", body, "second", body)), "library-comparison.json");
  pt::save(pt::sweep("body", "bytes", pt::doublings(8, 16),
                     [&](std::size_t) { return loop.run("body", body); }),
           "library-sweep.json");
}
