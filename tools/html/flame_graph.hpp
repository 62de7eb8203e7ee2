#pragma once

#include <string>

#include "html/figures.hpp"

namespace pintick::tools::html {

// Empty if the profile has no stacks. It can be read without its script, which adds zoom and
// search.
std::string render_flame_graph(Figures& figures, const Profile& profile);

// The source expression by which a page's Content-Security-Policy allows that script and no other.
extern const char* const flame_script_source;

}  // namespace pintick::tools::html
