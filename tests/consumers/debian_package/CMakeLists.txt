cmake_minimum_required(VERSION 3.21)
project(app C CXX)

find_package(clpc 0.1 REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(app main.c)
add_opencl_kernel(app SOURCES scale.cl TARGETS native spirv LANGUAGE C)
target_link_libraries(app PRIVATE OpenCL::OpenCL)
