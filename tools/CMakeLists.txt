clpc_find_header_library(CLI11 2 CLI/CLI.hpp)
clpc_find_header_library(nlohmann_json 3.9 nlohmann/json.hpp)
add_compile_definitions(CLPC_VERSION="${PROJECT_VERSION}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

clpc_add_library(clpc_recording_jobs -Og GLOB recordings/*.cpp
                 USES clpc_recording_files clpc_layer_events clpc_process clpc_compressor)

# Both programs record and replay.
clpc_add_library(clpc_application -Og GLOB application/*.cpp USES clpc_recording_jobs CLI11::CLI11)
target_compile_features(clpc_application PUBLIC cxx_std_20)
file(GLOB known_files CONFIGURE_DEPENDS ../devices/known/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${known_files})
set(known_devices "")
foreach(file IN LISTS known_files)
  cmake_path(GET file STEM name)
  file(READ "${file}" json)
  string(APPEND known_devices "{\"${name}\", R\"json(${json})json\"},\n")
endforeach()
# cmake-lint: disable=E1126
file(CONFIGURE OUTPUT known_devices.inc CONTENT "@known_devices@" @ONLY)
target_include_directories(clpc_application PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# clpc-device loads drivers, and has no LLVM.
clpc_add_library(clpc_device_commands -O1 GLOB device/*.cpp
                 USES clpc_internal clpc_ptxas clpc_recording_jobs CLI11::CLI11
                      nlohmann_json::nlohmann_json)
add_executable(clpc_device clpc_device.cpp)
add_executable(clpc::device ALIAS clpc_device)
clpc_set_warnings(clpc_device)
target_compile_options(clpc_device PRIVATE -Og)
clpc_link_static_cxx_library(clpc_device)
set_target_properties(clpc_device PROPERTIES OUTPUT_NAME clpc-device EXPORT_NAME device)
target_link_libraries(clpc_device PRIVATE clpc_device_commands clpc_application)
install(TARGETS clpc_device EXPORT clpc)

if(NOT CLPC_BUILD_COMPILER)
  return()
endif()

# clpc loads no driver. It has LLVM in a library, which a command that the cache answers does
# without.
clpc_add_library(clpc_command_line -O1 GLOB command_line/*.cpp
                 USES clpc_without_llvm clpc_application)
clpc_add_library(clpc_running -Og GLOB running/*.cpp USES clpc_command_line)
clpc_add_library(clpc_commands -Og GLOB clpc/*.cpp
                 USES clpc_running clpc_compiler_library
                      nlohmann_json::nlohmann_json)
add_library(clpc_compiler_module MODULE)
clpc_set_warnings(clpc_compiler_module)
set_target_properties(
  clpc_compiler_module PROPERTIES OUTPUT_NAME clpc-compiler INSTALL_RPATH_USE_LINK_PATH ON
                                  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/clpc")
target_link_libraries(clpc_compiler_module PRIVATE clpc_commands)
target_link_options(clpc_compiler_module PRIVATE LINKER:--exclude-libs,ALL)
# With CLPC_BUILD_GCL, the clpc_main of compat/ takes the place of this one.
add_library(clpc_main OBJECT clpc_main.cpp)
clpc_set_warnings(clpc_main)
set_target_properties(clpc_main PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(clpc_main PRIVATE clpc_commands)
if(NOT CLPC_BUILD_GCL)
  target_link_libraries(clpc_compiler_module PRIVATE clpc_main)
endif()
install(TARGETS clpc_compiler_module LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/clpc")

add_executable(clpc_compiler clpc.cpp)
add_executable(clpc::clpc ALIAS clpc_compiler)
add_dependencies(clpc_compiler clpc_compiler_module clpc_device)
if(TARGET clpc_layer)
  add_dependencies(clpc_compiler clpc_layer)
endif()
clpc_set_warnings(clpc_compiler)
# A sanitizer must find the shared C++ library at the start, or no exception can be thrown later.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  clpc_link_static_cxx_library(clpc_compiler)
endif()
target_link_libraries(clpc_compiler PRIVATE clpc_running)
target_compile_options(clpc_compiler PRIVATE -O1)
# dlopen heeds an RPATH even where a sanitizer calls it.
target_link_options(clpc_compiler PRIVATE LINKER:--build-id,--disable-new-dtags,--as-needed
                    LINKER:--gc-sections)
file(RELATIVE_PATH libdir "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
# It is linked anew with the library, since users' rules depend on this file alone.
set_target_properties(
  clpc_compiler PROPERTIES OUTPUT_NAME clpc EXPORT_NAME clpc
                           BUILD_RPATH "$<TARGET_FILE_DIR:clpc_compiler_module>"
                           SKIP_BUILD_RPATH OFF BUILD_WITH_INSTALL_RPATH OFF
                           INSTALL_RPATH "$ORIGIN/${libdir}/clpc"
                           LINK_DEPENDS "$<TARGET_FILE:clpc_compiler_module>")
install(TARGETS clpc_compiler EXPORT clpc)

clpc_add_library(clpc_offline_command -Og GLOB offline/*.cpp USES clpc_commands CLI11::CLI11)
add_executable(clpc_offline clpc_offline.cpp)
add_dependencies(clpc_offline clpc_device)
clpc_set_warnings(clpc_offline)
set_target_properties(clpc_offline PROPERTIES OUTPUT_NAME clpc-offline
                                              INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(clpc_offline PRIVATE clpc_offline_command)
install(TARGETS clpc_offline)
