/* Like the OpenCL library of Pixel phones, it has no entry point as a symbol, and gives none until
 * it is switched on. */
#include <dlfcn.h>
#include <stddef.h>

static void* loader;

void enableOpenCL(void) {
  loader = dlopen("libOpenCL.so.1", RTLD_NOW);
}

void* loadOpenCLPointer(const char* name) {
  return loader != NULL ? dlsym(loader, name) : NULL;
}
