# Builds NAME.cpp. See docs/performance.md.
function(add_benchmark name)
  add_executable(${name} ${name}.cpp)
  clpc_set_warnings(${name})
  clpc_link_static_cxx_library(${name})
  target_link_libraries(${name} PRIVATE clpc_internal)
endfunction()

add_benchmark(start_up)

add_benchmark(first_result)
add_opencl_kernel(first_result SOURCES ../kernels/matmul/matmul.cl TARGETS native)

add_benchmark(spirv_speed)
foreach(sample blur matmul reduce square)
  add_opencl_kernel(spirv_speed SOURCES ../kernels/${sample}/${sample}.cl TARGETS spirv)
endforeach()

# A folder that needs targets of its own has a CMakeLists.txt.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
