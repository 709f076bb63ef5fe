/* Preloaded, this lets only half of each cache entry reach the disk. Then the disk is full or, with
 * CLPC_TEST_FAULT=kill, the process is killed. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t fwrite(const void* bytes, size_t size, size_t count, FILE* file) {
  __typeof__(&fwrite) real = __extension__(__typeof__(&fwrite)) dlsym(RTLD_NEXT, "fwrite");
  if (size * count < 4 || memcmp(bytes, "CLPE", 4) != 0) {
    return real(bytes, size, count, file);
  }
  const size_t written = real(bytes, size, count / 2, file);
  fflush(file);
  const char* fault = getenv("CLPC_TEST_FAULT");
  if (fault != NULL && strcmp(fault, "kill") == 0) {
    raise(SIGKILL);
  }
  errno = ENOSPC;
  return written;
}
