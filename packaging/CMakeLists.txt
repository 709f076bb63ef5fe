# What scripts/release adds to an installation, as the component `release`.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(NOT EXISTS "${LLVM_LIBRARY_DIR}/liblldELF.a")
  return()
endif()

add_executable(clpc_standalone EXCLUDE_FROM_ALL standalone.cpp ../compat/clpc_main.cpp)
clpc_set_warnings(clpc_standalone)
clpc_link_static_cxx_library(clpc_standalone)
target_compile_options(clpc_standalone PRIVATE -O1)
target_link_libraries(clpc_standalone PRIVATE clpc_openclc_library clpc_offline_command)
set_target_properties(clpc_standalone PROPERTIES OUTPUT_NAME clpc SKIP_BUILD_RPATH ON)

# lld takes archives in any order. These come before the shared libraries, which then go unused.
file(GLOB archives "${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a" "${LLVM_LIBRARY_DIR}/liblld[A-Z]*.a"
     "${LLVM_LIBRARY_DIR}/libLLVM[A-Za-z]*.a" "${LLVM_LIBRARY_DIR}/libPolly*.a")
target_link_options(clpc_standalone PRIVATE "-B${LLVM_TOOLS_BINARY_DIR}" -fuse-ld=lld -no-pie -s
                    LINKER:--as-needed,--gc-sections ${archives} -l:libz.a -l:libzstd.a)

set(release COMPONENT release EXCLUDE_FROM_ALL)
install(TARGETS clpc_standalone ${release})
install(FILES "${CLPC_CLANG_HEADERS}/opencl-c-base.h" DESTINATION lib/clpc ${release})
install(DIRECTORY "${PROJECT_SOURCE_DIR}/bazel" DESTINATION . ${release} PATTERN root EXCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/bazel/root/" DESTINATION . ${release})
