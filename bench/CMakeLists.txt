set(BENCH_TARGETS "" CACHE STRING "Further targets for kernel_speed, such as nvidia:sm_90")

# Builds NAME.cpp. See docs/performance.md.
function(add_benchmark name)
  add_executable(${name} ${name}.cpp)
  clpc_set_warnings(${name})
  clpc_link_static_cxx_library(${name})
  target_link_libraries(${name} PRIVATE clpc_internal)
endfunction()

add_benchmark(batch_cost)
add_benchmark(start_up)

add_benchmark(kernel_speed)
foreach(sample blur matmul reduce square)
  add_opencl_kernel(kernel_speed SOURCES ../kernels/${sample}/${sample}.cl
                    TARGETS spirv ${BENCH_TARGETS})
endforeach()

# A folder that needs targets of its own has a CMakeLists.txt.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
