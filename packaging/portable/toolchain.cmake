# How scripts/release builds programs and libraries that run on glibc 2.17. It sets:
#   CLPC_RELEASE_PROCESSOR  x86_64 or aarch64
#   CLPC_RELEASE_GLIBC      conda-forge's glibc 2.17, with GCC's static libraries as built for that
#   CLPC_RELEASE_LIBRARIES  Debian's other libraries, unpacked. With the same LLVM as an ordinary
#                           build, a release makes the same bundles
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLPC_RELEASE_PROCESSOR CLPC_RELEASE_GLIBC
                                         CLPC_RELEASE_LIBRARIES)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CLPC_RELEASE_PROCESSOR})
set(triple ${CLPC_RELEASE_PROCESSOR}-linux-gnu)
set(conda_triple ${CLPC_RELEASE_PROCESSOR}-conda-linux-gnu)
file(GLOB gcc_folder "${CLPC_RELEASE_GLIBC}/lib/gcc/${conda_triple}/*")
set(headers "${CLPC_RELEASE_LIBRARIES}/usr/include")

set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_SYSROOT "${CLPC_RELEASE_GLIBC}/${conda_triple}/sysroot")
find_program(CMAKE_LINKER ld.lld-22 REQUIRED)

set(CMAKE_C_FLAGS_INIT "\"--gcc-install-dir=${gcc_folder}\"")
# The C++ headers are Debian's older ones, since newer ones would make libclpc.a need a newer
# libstdc++. Their stable_sort calls a function that they deprecate.
string(JOIN " " CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}" -nostdinc++
       -Wno-deprecated-declarations -include "\"${CMAKE_CURRENT_LIST_DIR}/old_glibc.hpp\"")
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${headers}/c++/12" "${headers}/${triple}/c++/12"
                                           "${headers}")

# With -z defs, a function that glibc 2.17 lacks is an error in a shared library too.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libgcc -pthread -Wl,-z,defs")
endforeach()
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT -static-libstdc++)
set(CLPC_CXX_ARCHIVE "${gcc_folder}/libstdc++.a")

set(CMAKE_LIBRARY_ARCHITECTURE ${triple})
set(CMAKE_FIND_ROOT_PATH "${CLPC_RELEASE_LIBRARIES}")
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
# Debian's own files for these two name shared libraries.
set(LLVM_DIR "${CMAKE_CURRENT_LIST_DIR}")
set(fmt_DIR "${CMAKE_CURRENT_LIST_DIR}")
