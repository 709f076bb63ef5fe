# The samples. This folder is also a project of its own, which uses an installed clpc.
cmake_minimum_required(VERSION 3.21)
project(clpc_samples LANGUAGES CXX)

if(NOT TARGET clpc::runtime)
  find_package(clpc REQUIRED)
endif()

set(SAMPLE_TARGETS native spirv CACHE STRING "What to compile the samples' kernels for")

# Builds NAME/main.cpp with NAME/NAME.cl. Further arguments go to add_opencl_kernel().
function(add_sample name)
  add_executable(${name} ${name}/main.cpp)
  add_opencl_kernel(${name} SOURCES ${name}/${name}.cl TARGETS ${SAMPLE_TARGETS} ${ARGN})
  # Intel's CPU runtime cannot load into a process that has an older libstdc++ than its own.
  target_link_options(${name} PRIVATE $<$<PLATFORM_ID:Linux>:-static-libstdc++ -static-libgcc>)
endfunction()

add_sample(hello OPTIONS --local-size hello=4)
add_sample(square)
add_sample(matmul)
add_sample(reduce OPTIONS --local-size sum=64)
add_sample(blur OPTIONS --local-size blur=8x8)

set(VECTORS_TARGETS ${SAMPLE_TARGETS})
add_subdirectory(library)
