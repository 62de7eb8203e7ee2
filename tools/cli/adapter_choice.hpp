#pragma once

#include <string>
#include <vector>

#include "pintick/topology/machine.hpp"

namespace pintick::cli {

// Those of the host's adapters that the site's settings let MPI use. Throws Error if the host has
// some and the settings allow none of them.
std::vector<Device> permitted_adapters(const std::vector<Device>& adapters);

// Tells MPI to use only this one.
void use_adapter(const Device& adapter);

}  // namespace pintick::cli
