#pragma once

#ifndef PINTICK_WITH_OPENMP
#define PINTICK_WITH_OPENMP
#endif
#include "pintick/pintick.hpp"
