/* A program with no regions of its own, as Python is to its extensions. */

#include <dlfcn.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    void (*work)(void);
    void* library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
    if (!library) return 1;
    *(void**)&work = dlsym(library, "plugin_work");
    work();
    dlclose(library);
  }
  return 0;
}
