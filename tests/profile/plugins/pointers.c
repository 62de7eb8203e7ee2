// Prints all that a program can learn from pointers to dgemm_, and makes 4 calls of it.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "dgemm.h"

extern Dgemm* dgemm_table[];
Dgemm* get_dgemm_address(void);
void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*, int, float,
                 float*, int);

// The bytes of each protection, since the kernel may split or merge the mappings themselves.
static void print_protections(void) {
  unsigned long writable_bytes = 0, executable_bytes = 0, begin = 0, end = 0;
  char line[4096], protection[8];
  FILE* maps = fopen("/proc/self/maps", "r");
  while (fgets(line, sizeof line, maps) != NULL) {
    if (!strstr(line, "blas") || sscanf(line, "%lx-%lx %4s", &begin, &end, protection) != 3)
      continue;
    if (protection[1] == 'w') writable_bytes += end - begin;
    if (protection[2] == 'x') executable_bytes += end - begin;
  }
  fclose(maps);
  printf("writable %lu, executable %lu\n", writable_bytes, executable_bytes);
}

int main(void) {
  Dgemm* found = NULL;
  void* address = dlsym(RTLD_DEFAULT, "dgemm_");
  memcpy(&found, &address, sizeof found);
  printf("equal %d %d %d\n", found == dgemm_, found == dgemm_table[0],
         found == get_dgemm_address());
  Dl_info info;
  if (dladdr(address, &info) == 0) return 1;
  printf("%s in %s, exact %d\n", info.dli_sname, info.dli_fname, info.dli_saddr == address);
  printf("products %g %g %g %g\n", multiply(dgemm_, 2, 3), multiply(found, 2, 4),
         multiply(dgemm_table[0], 2, 5), multiply(get_dgemm_address(), 2, 6));
  const float a = 2, b = 3;
  float c = 4;
  cblas_sgemm(102, 111, 111, 1, 1, 1, 0.5F, &a, 1, &b, 1, 0.25F, &c, 1);
  printf("scaled %g\n", (double)c);
  print_protections();
}
