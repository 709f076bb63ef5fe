set(BENCH_TARGETS "" CACHE STRING "Further targets for kernel_speed, such as nvidia:sm_90")

# Builds PATH.cpp. See docs/performance.md.
function(add_benchmark path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  add_executable(${name} ${path}.cpp)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "./${folder}")
  target_compile_definitions(${name} PRIVATE CLPC="$<TARGET_FILE:clpc::clpc>"
                                             SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
  add_dependencies(${name} clpc_compiler)
  clpc_set_warnings(${name})
  clpc_link_static_cxx_library(${name})
  target_link_libraries(${name} PRIVATE clpc_internal clpc_process)
endfunction()

foreach(path batch_cost start_up kernel_speed check/check_speed compiling/compiling
             embedding/embedding replay/from_spirv)
  add_benchmark(${path})
endforeach()
target_link_libraries(from_spirv PRIVATE clpc_recording_files)
foreach(sample blur matmul reduce square)
  add_opencl_kernel(kernel_speed SOURCES ../kernels/${sample}/${sample}.cl
                    TARGETS spirv ${BENCH_TARGETS})
endforeach()

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  add_benchmark(application/application_speed)
  target_sources(application_speed PRIVATE application/arguments.cpp)
  target_link_libraries(application_speed PRIVATE OpenCL::OpenCL)
endif()

add_subdirectory(first_result)
add_subdirectory(replay)
add_subdirectory(runtime)
add_subdirectory(sanitizer)
