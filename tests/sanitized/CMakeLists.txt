# The runtime again, under sanitizers.
foreach(layer base source bundle signatures devices recording launch internal)
  get_target_property(${layer}_sources clpc_${layer} SOURCES)
  list(APPEND runtime_sources ${${layer}_sources})
endforeach()
list(FILTER runtime_sources EXCLUDE REGEX TARGET_OBJECTS)
set(runtime_folders "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/base/include"
                    "${PROJECT_SOURCE_DIR}/runtime/include" "${CLPC_XXHASH_INCLUDE_DIR}")

# Compiles a target's sources for ThreadSanitizer.
function(clpc_under_tsan target)
  clpc_compile_by_folder(${target})
  target_include_directories(${target} PRIVATE ${runtime_folders})
  target_compile_options(${target} PRIVATE -fsanitize=thread -O0 -g1)
  target_link_options(${target} PRIVATE -fsanitize=thread)
  clpc_link_static_cxx_library(${target})
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF
                                             POSITION_INDEPENDENT_CODE ON)
endfunction()

add_library(runtime_under_tsan STATIC ${runtime_sources})
clpc_under_tsan(runtime_under_tsan)
target_precompile_headers(runtime_under_tsan PRIVATE <algorithm> <atomic> <chrono> <functional>
                          <map> <memory> <mutex> <optional> <stdexcept> <string> <vector>)

add_executable(host_under_tsan ../runtime/host/host.cpp)
clpc_under_tsan(host_under_tsan)
add_opencl_kernel(host_under_tsan SOURCES ../runtime/host/put.cl TARGETS spirv)
target_link_libraries(host_under_tsan PRIVATE runtime_under_tsan OpenCL::OpenCL)

# Only the layer's own code is instrumented: the libraries below it share nothing between threads.
file(GLOB_RECURSE layer_sources "${PROJECT_SOURCE_DIR}/layer/*.cpp")
add_library(layer_under_tsan MODULE ${layer_sources})
clpc_under_tsan(layer_under_tsan)
target_link_libraries(layer_under_tsan PRIVATE clpc_recording_files clpc_process clpc_sanitizer
                                              runtime_under_tsan)
target_link_options(layer_under_tsan PRIVATE
                    "LINKER:--version-script=${PROJECT_BINARY_DIR}/layer/exports.map")

add_executable(application_under_tsan ../layer/application/application.cpp
                                      ../layer/application/extensions.cpp)
clpc_under_tsan(application_under_tsan)
target_link_libraries(application_under_tsan PRIVATE transcript OpenCL::OpenCL)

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

set(shared base/files.cpp base/hash.cpp base/posix/files.cpp base/posix/paths.cpp
           base/posix/this_process.cpp base/text.cpp bundle/record.cpp)
add_fuzzer(bundle_fuzzer ${shared} base/zstd/decompress.cpp base/zstd/fse.cpp
           base/zstd/literals.cpp base/zstd/sequences.cpp bundle/contents.cpp bundle/payload.cpp
           bundle/reader.cpp bundle/writer.cpp)
add_fuzzer(recording_fuzzer ${shared} devices/best_target.cpp devices/description.cpp
           devices/driver_settings.cpp devices/drivers.cpp devices/gpu_rules.cpp
           devices/identity.cpp devices/json/device_json.cpp devices/queries.cpp
           recording/answers.cpp recording/files/recorded.cpp recording/ranges.cpp
           source/directives.cpp source/reading.cpp)
