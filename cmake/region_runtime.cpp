#include "pintick/region/runtime.hpp"
