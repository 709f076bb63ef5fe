# LLVM, Clang and lld for a release: Debian's static libraries.
set(LLVM_LIBRARY_DIR "${CLPC_RELEASE_LIBRARIES}/usr/lib/llvm-22/lib")
set(LLVM_INCLUDE_DIRS "${CLPC_RELEASE_LIBRARIES}/usr/lib/llvm-22/include")
set(CLPC_CLANG_LIBRARY LLVM)
# Where clpc looks when it runs.
set(LLVM_TOOLS_BINARY_DIR /usr/lib/llvm-22/bin)
set(CLPC_CLANG_HEADERS /usr/lib/llvm-22/lib/clang/22/include)

if(NOT TARGET LLVM)
  # lld takes archives in any order.
  file(GLOB archives "${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a" "${LLVM_LIBRARY_DIR}/liblld[A-Z]*.a"
       "${LLVM_LIBRARY_DIR}/libLLVM[A-Za-z]*.a" "${LLVM_LIBRARY_DIR}/libPolly*.a")
  find_library(CLPC_ZLIB_LIBRARY libz.a REQUIRED)
  add_library(LLVM INTERFACE IMPORTED GLOBAL)
  target_link_libraries(LLVM INTERFACE ${archives} "${CLPC_ZLIB_LIBRARY}" "${CLPC_ZSTD_LIBRARY}"
                                       dl rt)
endif()
