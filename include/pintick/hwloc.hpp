#pragma once

#ifndef PINTICK_WITH_HWLOC
#define PINTICK_WITH_HWLOC
#endif
#include "pintick/pintick.hpp"
