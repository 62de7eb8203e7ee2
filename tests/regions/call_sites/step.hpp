#pragma once

#include "pintick/region.h"

// Two files include this after different numbers of regions, and the linker keeps one copy or both.
[[gnu::always_inline]] inline void step() {
  {
    PINTICK_REGION("fft");
  }
  {
    PINTICK_REGION("solve");
  }
}

void step_elsewhere();
