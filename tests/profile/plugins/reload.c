// Two threads each load a plug-in with its BLAS, call it and unload it, 3,000 times.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#include "dgemm.h"

static double sums[2];

static void* reload_plugin(void* sum) {
  const char* path = sum == sums ? "./libfirst.so" : "./libsecond.so";
  for (int round = 0; round < 3000; ++round) {
    void* plugin = dlopen(path, round % 2 == 0 ? RTLD_LAZY : RTLD_NOW | RTLD_DEEPBIND);
    Dgemm* forward_dgemm = NULL;
    *(void**)&forward_dgemm = dlsym(plugin, "forward_dgemm");
    *(double*)sum += multiply(forward_dgemm, 2, 3);
    dlclose(plugin);
  }
  return NULL;
}

int main(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, reload_plugin, &sums[1]) != 0) return 1;
  reload_plugin(&sums[0]);
  pthread_join(thread, NULL);
  printf("sums %g %g, unloaded %d\n", sums[0], sums[1],
         dlopen("./libfirst.so", RTLD_LAZY | RTLD_NOLOAD) == NULL);
}
