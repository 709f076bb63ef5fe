/* A driver that does not survive being loaded. CLPC_TEST_FAULT=hang makes it hang, not crash. */
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void start(void) {
  if (getenv("CLPC_TEST_FAULT") != NULL) {
    pause();
  }
  abort();
}
