#pragma once

#define DGEMM_PARAMETERS                                                                     \
  const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,        \
      const double *alpha, const double *a, const int *lda, const double *b, const int *ldb, \
      const double *beta, double *c, const int *ldc

typedef void Dgemm(DGEMM_PARAMETERS);
Dgemm dgemm_;

// Multiplies two 1 x 1 matrices.
static inline double multiply(Dgemm* function, double a, double b) {
  const int size = 1;
  const double one = 1, zero = 0;
  double c = 0;
  function("N", "N", &size, &size, &size, &one, &a, &size, &b, &size, &zero, &c, &size);
  return c;
}
