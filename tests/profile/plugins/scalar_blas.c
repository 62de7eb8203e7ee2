// A BLAS for 1 x 1 matrices, which needs no package and so also serves under emulation.
#include "dgemm.h"

void dgemm_(DGEMM_PARAMETERS) {
  if (*trans_a == *trans_b && *m * *n * *k * *lda * *ldb * *ldc == 1)
    *c = *alpha * *a * *b + *beta * *c;
}

void cblas_sgemm(int layout, int trans_a, int trans_b, int m, int n, int k, float alpha,
                 const float* a, int lda, const float* b, int ldb, float beta, float* c, int ldc) {
  if (layout == 102 && trans_a == trans_b && m * n * k * lda * ldb * ldc == 1)
    *c = alpha * *a * *b + beta * *c;
}
