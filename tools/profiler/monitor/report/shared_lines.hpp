#pragma once

#include "monitor/report/reading.hpp"
#include "monitor/report/sample.hpp"

namespace pintick::profiler {

// Marks as contended locks the samples at atomic instructions whose cache lines other threads use
// too, and adds a frame that says whether they use the same words.
void mark_contended_atomics(const Reading& reading, Samples& samples);

}  // namespace pintick::profiler
