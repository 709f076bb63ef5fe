cmake_minimum_required(VERSION 3.21)
project(app CXX)

include(FetchContent)
FetchContent_Declare(clpc GIT_REPOSITORY "${CLPC_URL}" GIT_TAG main)
FetchContent_MakeAvailable(clpc)

add_executable(app main.cpp)
add_opencl_kernel(app SOURCES scale.cl TARGETS native spirv)
