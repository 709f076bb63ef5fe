/* What Debian's static LLVM takes from a newer glibc than 2.17. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Zero means that there may be several threads, which is always safe. */
char __libc_single_threaded = 0; /* NOLINT(bugprone-reserved-identifier) */

/* For the names of temporary files. LLVM tries another if one is taken. */
uint32_t arc4random(void) {
  uint32_t value = 0;
  return syscall(__NR_getrandom, &value, sizeof value, 0) == sizeof value ? value : random();
}

struct mallinfo2 {
  size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
};

/* For LLVM's timers. */
struct mallinfo2 mallinfo2(void) {
  const struct mallinfo old = mallinfo();
  return (struct mallinfo2){old.arena,   old.ordblks, old.smblks,   old.hblks,    old.hblkhd,
                            old.usmblks, old.fsmblks, old.uordblks, old.fordblks, old.keepcost};
}
