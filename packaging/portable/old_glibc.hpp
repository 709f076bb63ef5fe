// Comes before each C++ file of a release, and stands in for what glibc 2.17's headers lack.
#pragma once

#include <bits/c++config.h>
#include <sys/syscall.h>

// libstdc++'s headers were configured for a glibc that has these.
#undef _GLIBCXX_USE_PTHREAD_COND_CLOCKWAIT
#undef _GLIBCXX_USE_PTHREAD_MUTEX_CLOCKLOCK
#undef _GLIBCXX_USE_PTHREAD_RWLOCK_CLOCKLOCK

// A process group of its own also keeps a child from the signals that its parent's group gets.
#define POSIX_SPAWN_SETSID POSIX_SPAWN_SETPGROUP

#define MFD_CLOEXEC 1U
#define memfd_create(name, flags) static_cast<int>(syscall(__NR_memfd_create, name, flags))
