add_benchmark(first_result)
target_sources(first_result PRIVATE with_clpc.cpp)
set(samples "${PROJECT_SOURCE_DIR}/kernels")
add_opencl_kernel(first_result SOURCES "${samples}/square/square.cl" "${samples}/matmul/matmul.cl"
                  TARGETS spirv)
add_opencl_kernel(first_result SOURCES "${samples}/reduce/reduce.cl" TARGETS spirv
                  OPTIONS --local-size sum=64)
add_opencl_kernel(first_result SOURCES "${samples}/blur/blur.cl" TARGETS spirv
                  OPTIONS --local-size blur=8x8)

configure_file(with_pyopencl.py . COPYONLY)

# Boost.Compute keeps its cache through Boost.Filesystem.
find_package(Boost QUIET CONFIG COMPONENTS filesystem)
find_package(OpenCL QUIET)
if(Boost_FOUND AND OpenCL_FOUND)
  add_benchmark(with_boost)
  target_link_libraries(with_boost PRIVATE Boost::filesystem OpenCL::OpenCL)
endif()
