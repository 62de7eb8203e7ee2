#pragma once

#ifndef PINTICK_WITH_KERNELS
#define PINTICK_WITH_KERNELS
#endif
#include "pintick/pintick.hpp"
