# A library with kernels inside, whose users need no clpc. It is also a project of its own.
cmake_minimum_required(VERSION 3.21)
project(vectors VERSION 1.0 LANGUAGES CXX)

if(NOT TARGET clpc::runtime)
  find_package(clpc REQUIRED)
endif()

set(VECTORS_TARGETS nvidia:sm_90 amd:gfx1030 intel:tgllp spirv
    CACHE STRING "What to compile the library's kernels for")

# Static, or shared with -DBUILD_SHARED_LIBS=ON.
add_library(vectors vectors.cpp)
target_include_directories(vectors PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                          "$<INSTALL_INTERFACE:include>")
# Intel's tgllp has no double, so it gets only the float variant.
add_opencl_kernel(vectors PRIVATE SOURCES dot.cl TARGETS ${VECTORS_TARGETS}
                  VARIANTS T=float,double GROUP=64 nvidia@GROUP=256)

if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS vectors EXPORT vectors)
  install(DIRECTORY include/ TYPE INCLUDE)
  install(EXPORT vectors NAMESPACE vectors:: FILE vectorsConfig.cmake DESTINATION lib/cmake/vectors)
endif()
