// Forwards to dgemm_ by a tail call, as scipy.linalg.cython_blas does.
#include "dgemm.h"

void forward_dgemm(DGEMM_PARAMETERS) {
  dgemm_(trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}
