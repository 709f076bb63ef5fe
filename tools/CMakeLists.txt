find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
add_compile_definitions(CLPC_VERSION="${PROJECT_VERSION}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

clpc_add_library(clpc_recording_jobs -Og GLOB recordings/*.cpp
                 USES clpc_recording_files clpc_process)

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
target_link_libraries(clpc_device PRIVATE clpc_device_commands)
install(TARGETS clpc_device EXPORT clpc)

if(NOT CLPC_BUILD_COMPILER)
  return()
endif()

# clpc has LLVM, and loads no driver.
clpc_add_library(clpc_commands -Og GLOB clpc/*.cpp
                 USES clpc_compiler_library clpc_recording_jobs CLI11::CLI11
                      nlohmann_json::nlohmann_json)
add_executable(clpc_compiler)
add_executable(clpc::clpc ALIAS clpc_compiler)
add_dependencies(clpc_compiler clpc_device)
if(TARGET clpc_layer)
  add_dependencies(clpc_compiler clpc_layer)
endif()
clpc_set_warnings(clpc_compiler)
set_target_properties(clpc_compiler PROPERTIES OUTPUT_NAME clpc EXPORT_NAME clpc
                                               INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(clpc_compiler PRIVATE clpc_commands)
# With CLPC_BUILD_GCL, the main of compat/ takes the place of this one.
add_library(clpc_main OBJECT clpc.cpp)
clpc_set_warnings(clpc_main)
target_link_libraries(clpc_main PRIVATE clpc_commands)
if(NOT CLPC_BUILD_GCL)
  target_link_libraries(clpc_compiler PRIVATE clpc_main)
endif()
install(TARGETS clpc_compiler EXPORT clpc)

clpc_add_library(clpc_offline_command -Og GLOB offline/*.cpp USES clpc_commands)
add_executable(clpc_offline clpc_offline.cpp)
add_dependencies(clpc_offline clpc_device)
clpc_set_warnings(clpc_offline)
set_target_properties(clpc_offline PROPERTIES OUTPUT_NAME clpc-offline
                                              INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(clpc_offline PRIVATE clpc_offline_command)
install(TARGETS clpc_offline)
