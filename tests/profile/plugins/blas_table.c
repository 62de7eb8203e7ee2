// Keeps dgemm_ in a table, as ScaLAPACK does.
#include "dgemm.h"

Dgemm* dgemm_table[] = {dgemm_};

Dgemm* get_dgemm_address(void) { return dgemm_; }
