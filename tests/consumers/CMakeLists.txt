# Each folder here is a project that uses clpc in one way. The tests copy it out of the checkout,
# with the files of sources/, and build it there.

# Puts those sources in the compilation database, for the linter.
add_library(consumer_sources OBJECT sources/main.c sources/main.cpp)
clpc_test_part(consumer_sources)
add_opencl_kernel(consumer_sources SOURCES sources/scale.cl)
add_opencl_kernel(consumer_sources SOURCES sources/scale.cl LANGUAGE C)

# Tests install the build.
add_dependencies(clpc_test_support clpc_c clpc_manuals)
set_property(SOURCE release_test.cpp TARGET_DIRECTORY clpc_tests
             PROPERTY COMPILE_DEFINITIONS "CLPC_DRIVERS_FOLDER=\"${extra}\"")
set_property(SOURCE cross_test.cpp TARGET_DIRECTORY clpc_tests
             PROPERTY COMPILE_DEFINITIONS "CLPC_AARCH64_ROOT=\"${extra}/aarch64\""
                                          "CLPC_ZIG_PREFIX=\"${extra}/zig\"")
set_property(SOURCE bazel_test.cpp TARGET_DIRECTORY clpc_tests
             PROPERTY COMPILE_DEFINITIONS "CLPC_BAZEL_PREFIX=\"${extra}/bazel\"")
