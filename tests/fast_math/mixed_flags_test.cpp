#include "every_way.hpp"
#include "support/support.hpp"

namespace {

void nothing() {}

}  // namespace

TEST_CASE("two files that time the same plain function each say how they were built") {
  for (const pintick::Result& result : measure_every_way(nothing)) {
    CHECK(result.ranks.front().evidence.optimised);
  }
  for (const pintick::Result& result : measure_in_plain_file(nothing)) {
    CHECK_FALSE(result.ranks.front().evidence.optimised);
  }
}

TEST_CASE("a budget that is no number is refused") {
  for (const char* word : {"inf", "nan"}) {
    CHECK(support::contains(
        support::error_of([&] { pintick::ForSeconds{std::strtod(word, nullptr)}; }), "positive"));
  }
}
