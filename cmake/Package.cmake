# `cpack` makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clpc project" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "offline build system for OpenCL kernels")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "clpc compiles OpenCL kernels at build time to SPIR-V and machine code, and
writes C and C++ headers that embed them, with typed launchers. A small library
loads the best image that the user's device takes.")
set(CPACK_STRIP_FILES ON)
# Named components need libraries that Debian lacks.
set(CPACK_INSTALL_CMAKE_PROJECTS
    "${PROJECT_BINARY_DIR};clpc;${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME};/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps cannot see headers, nor a library that is loaded at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "opencl-c-headers, ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.21), pkg-config")
if(CLPC_BUILD_COMPILER)
  # dpkg-shlibdeps can miss libllvm22, since it also finds that library as a link in llvm-22-dev.
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libllvm22, libclang-common-22-dev")
  # What the GPU targets build with.
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS
         ", libclc-22, lld-22, rocm-device-libs, intel-opencl-icd")
endif()
include(CPack)
