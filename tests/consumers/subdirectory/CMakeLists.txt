cmake_minimum_required(VERSION 3.21)
project(app CXX)

add_subdirectory(clpc EXCLUDE_FROM_ALL)

add_executable(app main.cpp)
add_opencl_kernel(app SOURCES scale.cl TARGETS native spirv)
