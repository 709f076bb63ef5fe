clpc_find_headers(opencl_headers CLPC_OPENCL_INCLUDE_DIR CL/cl.h)
clpc_find_headers(xxhash_headers CLPC_XXHASH_INCLUDE_DIR xxhash.h)
find_package(Threads REQUIRED)

# Sets up a target that is built from this folder's sources.
function(clpc_runtime_part target)
  clpc_set_warnings(${target})
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PRIVATE . include)
  target_include_directories(${target} SYSTEM PRIVATE "${opencl_headers}" "${xxhash_headers}")
  # Hidden, so that plug-ins with different versions of clpc can share a process.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Gives a library's users the public headers. clpc.h includes OpenCL's.
function(clpc_offer_headers target)
  target_include_directories(
    ${target} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${opencl_headers}>")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS cache/*.cpp format/*.cpp launch/*.cpp loading/*.cpp
     objects/*.cpp opencl/*.cpp system/*.cpp)
add_library(clpc_runtime STATIC ${sources})
add_library(clpc::runtime ALIAS clpc_runtime)
clpc_runtime_part(clpc_runtime)
set_target_properties(clpc_runtime PROPERTIES OUTPUT_NAME clpc EXPORT_NAME runtime)
clpc_offer_headers(clpc_runtime)
# The runtime mostly waits for drivers, so it is compiled for size, except for what each launch and
# each byte of an image go through.
set(optimised "$<CONFIG:Release,RelWithDebInfo>")
target_compile_options(clpc_runtime PRIVATE -ffunction-sections -fdata-sections $<${optimised}:-Os>)
set_source_files_properties(format/hash.cpp launch/dispatch.cpp opencl/references.cpp
                            PROPERTIES COMPILE_OPTIONS $<${optimised}:-O2>)
target_link_libraries(clpc_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The C interface as a shared library, for bindings from other languages.
# It has its own copy of this file, so the static library must keep that an object of its own.
set_source_files_properties(launch/c_interface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(clpc_c SHARED launch/c_interface.cpp)
add_library(clpc::c ALIAS clpc_c)
clpc_runtime_part(clpc_c)
set_target_properties(clpc_c PROPERTIES OUTPUT_NAME clpc-c EXPORT_NAME c SOVERSION 1)
target_compile_definitions(clpc_c PRIVATE CLPC_BUILDING_SHARED_LIBRARY)
clpc_offer_headers(clpc_c)
target_link_libraries(clpc_c PRIVATE clpc_runtime)

install(TARGETS clpc_runtime clpc_c EXPORT clpc)
install(DIRECTORY include/clpc TYPE INCLUDE)

if(NOT CLPC_BUILD_DEVICE_TOOL)
  return()
endif()

# The runtime with its internal headers, and what the two programs share.
file(GLOB sources CONFIGURE_DEPENDS process/*.cpp)
add_library(clpc_internal STATIC ${sources})
clpc_runtime_part(clpc_internal)
target_include_directories(clpc_internal PUBLIC .)
target_include_directories(clpc_internal SYSTEM PUBLIC "${opencl_headers}")
target_link_libraries(clpc_internal PUBLIC clpc_runtime)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS tool/*.cpp)
add_executable(clpc_device ${sources})
add_executable(clpc::device ALIAS clpc_device)
clpc_runtime_part(clpc_device)
clpc_link_static_cxx_library(clpc_device)
set_target_properties(clpc_device PROPERTIES OUTPUT_NAME clpc-device EXPORT_NAME device
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_definitions(clpc_device PRIVATE CLPC_VERSION="${PROJECT_VERSION}")
target_link_libraries(clpc_device PRIVATE clpc_internal CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS clpc_device EXPORT clpc)
