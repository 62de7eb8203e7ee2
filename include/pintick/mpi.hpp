#pragma once

#ifndef PINTICK_WITH_MPI
#define PINTICK_WITH_MPI
#endif
#include "pintick/pintick.hpp"
