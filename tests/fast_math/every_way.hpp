#pragma once

#include <vector>

#include "pintick/measure/loop.hpp"

// Static, so that each file that includes it has a copy built with its own flags.
static std::vector<pintick::Result> measure_every_way(void (&body)()) {
  pintick::Loop<> loop{{}, {}, pintick::UntilPrecise{0.5, 0.01}};
  return {pintick::measure("", body), loop.run("", body), loop.run("", pintick::Work{}, body),
          loop.compare("", body, "", body).second};
}

std::vector<pintick::Result> measure_in_plain_file(void (&body)());
