foreach(name launch_cost loading_cost host_cost)
  add_benchmark(${name})
  add_opencl_kernel(${name} SOURCES six.cl TARGETS spirv OPTIONS --local-size six=1)
endforeach()

target_compile_definitions(
  host_cost
  PRIVATE COMPILER="${CMAKE_CXX_COMPILER}" LIBRARY="$<TARGET_FILE:clpc_runtime>"
          GENERATED_HEADERS="${CMAKE_CURRENT_BINARY_DIR}/host_cost.clpc")
