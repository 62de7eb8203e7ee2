// pintick::regions compiles this in the user's target, where it sees that target's opt-ins.
#include "pintick/control/control.hpp"
