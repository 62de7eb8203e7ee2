#include "every_way.hpp"

std::vector<pintick::Result> measure_in_plain_file(void (&body)()) {
  return measure_every_way(body);
}
