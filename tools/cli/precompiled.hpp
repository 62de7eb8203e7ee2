#pragma once

// The command's precompiled header. Each file still includes what it uses.

#include "output.hpp"
#include "placement_options.hpp"
#include "support/format.hpp"
#include "support/precompiled.hpp"
#include "world.hpp"
