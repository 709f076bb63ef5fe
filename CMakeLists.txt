cmake_minimum_required(VERSION 3.21)
project(clpc VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "An offline build system for OpenCL kernels")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

option(CLPC_BUILD_SAMPLES "Build the samples and benchmarks, which need an OpenCL driver" OFF)
option(CLPC_BUILD_TESTS "Build the tests" OFF)

include(GNUInstallDirs)
include(cmake/AddOpenCLKernel.cmake)
include(cmake/BuildSettings.cmake)

add_subdirectory(runtime)
add_subdirectory(compiler)
include(cmake/Install.cmake)

if(CLPC_BUILD_SAMPLES OR CLPC_BUILD_TESTS)
  add_subdirectory(kernels)
  add_subdirectory(bench)
endif()
if(CLPC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
