// Built under the names of several libraries.
#include "spin.h"

void WORK(double seconds) { spin(seconds); }
