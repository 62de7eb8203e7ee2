#include "pintick/region.h"

inline void earlier() { PINTICK_REGION("earlier"); }

#include "step.hpp"

void step_elsewhere() { step(); }
