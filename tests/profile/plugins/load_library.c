// load_library PATH: runs a library's constructors outside the global scope.
#include <dlfcn.h>

int main(int argc, char** argv) { return argc != 2 || dlopen(argv[1], RTLD_NOW) == 0; }
