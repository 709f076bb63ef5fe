# The runtime again, under sanitizers.
foreach(layer base source bundle devices recording launch internal)
  get_target_property(${layer}_sources clpc_${layer} SOURCES)
  list(APPEND runtime_sources ${${layer}_sources})
endforeach()
list(FILTER runtime_sources EXCLUDE REGEX TARGET_OBJECTS)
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

find_program(CLPC_FUZZING_COMPILER clang++-22 REQUIRED)
list(REMOVE_ITEM runtime_folders /usr/include)
list(TRANSFORM runtime_folders PREPEND -I)
file(GLOB_RECURSE headers "${PROJECT_SOURCE_DIR}/base/*.hpp" "${PROJECT_SOURCE_DIR}/bundle/*.hpp"
     "${PROJECT_SOURCE_DIR}/devices/*.hpp" "${PROJECT_SOURCE_DIR}/recording/*.hpp"
     "${PROJECT_SOURCE_DIR}/source/*.hpp")

# Builds NAME.cpp with the further sources. libFuzzer needs Clang, whatever builds the rest.
function(add_fuzzer name)
  set(sources ${ARGN})
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/")
  list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp")
  add_custom_command(
    OUTPUT ${name}
    COMMAND "${CLPC_FUZZING_COMPILER}" -std=c++17 -gline-tables-only -D_GLIBCXX_ASSERTIONS
            -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all ${runtime_folders}
            ${sources} "${CLPC_ZSTD_LIBRARY}" -o ${name}
    DEPENDS ${sources} ${headers}
    COMMENT "Building ${name}"
    VERBATIM)
  add_custom_target(build_${name} ALL DEPENDS ${name} COMMENT "")
  # This target is for the linter.
  add_library(${name}_object OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name}_object PRIVATE clpc_recording_files)
endfunction()

set(shared base/hash.cpp base/text.cpp bundle/record.cpp)
add_fuzzer(bundle_fuzzer ${shared} base/files.cpp base/zstd/decompress.cpp base/zstd/fse.cpp
           base/zstd/literals.cpp base/zstd/sequences.cpp bundle/contents.cpp bundle/payload.cpp
           bundle/reader.cpp bundle/writer.cpp)
add_fuzzer(recording_fuzzer ${shared} recording/answers.cpp source/directives.cpp
           devices/identity.cpp recording/files/recorded.cpp)
