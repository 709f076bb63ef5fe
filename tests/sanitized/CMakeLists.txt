# The runtime again, under sanitizers.
foreach(layer base bundle devices internal)
  get_target_property(${layer}_sources clpc_${layer} SOURCES)
  list(APPEND runtime_sources ${${layer}_sources})
endforeach()
set(runtime_folders "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/base/include"
                    "${PROJECT_SOURCE_DIR}/runtime/include" "${CLPC_XXHASH_INCLUDE_DIR}")

add_executable(host_under_tsan ../runtime/host/host.cpp ${runtime_sources})
clpc_compile_by_folder(host_under_tsan)
add_opencl_kernel(host_under_tsan SOURCES ../runtime/host/put.cl TARGETS spirv)
target_include_directories(host_under_tsan PRIVATE ${runtime_folders})
target_compile_options(host_under_tsan PRIVATE -fsanitize=thread -O0 -g1)
target_link_options(host_under_tsan PRIVATE -fsanitize=thread)
clpc_link_static_cxx_library(host_under_tsan)
target_link_libraries(host_under_tsan PRIVATE OpenCL::OpenCL)
target_precompile_headers(host_under_tsan PRIVATE <algorithm> <atomic> <chrono> <functional> <map>
                          <memory> <mutex> <optional> <stdexcept> <string> <vector>)
set_target_properties(host_under_tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# libFuzzer needs Clang, whichever compiler builds the rest. This target is for the linter.
add_library(bundle_fuzzer_object OBJECT EXCLUDE_FROM_ALL bundle_fuzzer.cpp)
target_link_libraries(bundle_fuzzer_object PRIVATE clpc_internal)

find_program(CLPC_FUZZING_COMPILER clang++-22 REQUIRED)
set(sources ${base_sources} ${bundle_sources})
list(FILTER sources EXCLUDE REGEX "/((store|source|recording)/[^/]*|merge.cpp|library.cpp|log.cpp)$")
list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/bundle_fuzzer.cpp")
list(REMOVE_ITEM runtime_folders /usr/include)
list(TRANSFORM runtime_folders PREPEND -I)
file(GLOB headers "${PROJECT_SOURCE_DIR}/bundle/*.hpp"
     "${PROJECT_SOURCE_DIR}/base/*.hpp")
add_custom_command(
  OUTPUT bundle_fuzzer
  COMMAND "${CLPC_FUZZING_COMPILER}" -std=c++17 -gline-tables-only -D_GLIBCXX_ASSERTIONS
          -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all ${runtime_folders}
          ${sources} -o bundle_fuzzer
  DEPENDS ${sources} ${headers}
  COMMENT "Building the fuzzer of the bundle reader"
  VERBATIM)
add_custom_target(fuzzer ALL DEPENDS bundle_fuzzer COMMENT "The fuzzer is built")
