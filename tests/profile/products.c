// products M N K: multiplies for half a second, through both interfaces, and prints a checksum.
#include <stdio.h>
#include <stdlib.h>

#include "spin.h"

void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
            const double*, const int*, const double*, const int*, const double*, double*,
            const int*);
void cblas_dgemm(int, int, int, int, int, int, double, const double*, int, const double*, int,
                 double, double*, int);

static double a[1 << 20];
static double b[1 << 20];
static double c[1 << 20];

int main(int count, char** words) {
  if (count != 4) return 2;
  const int m = (int)strtol(words[1], NULL, 10);
  const int n = (int)strtol(words[2], NULL, 10);
  const int k = (int)strtol(words[3], NULL, 10);
  const double one = 1;
  const double zero = 0;
  for (int i = 0; i < 1 << 20; ++i) a[i] = b[i] = 1 + i % 3;
  long calls = 0;
  for (const double end = now() + 0.5; now() < end; calls += 3) {
    dgemm_("t", "n", &m, &n, &k, &one, a, &k, b, &k, &zero, c, &m);
    cblas_dgemm(102, 112, 111, m, n, k, 1, a, k, b, k, 1, c, m);
    cblas_dgemm(101, 111, 112, n, m, k, 1, b, k, a, k, 1, c, m);  // The same, in rows.
  }
  printf("{\"calls\": %ld, \"first\": %.0f}\n", calls, c[0]);
}
