clpc_find_headers(opencl_headers CLPC_OPENCL_INCLUDE_DIR CL/cl.h)
find_package(Threads REQUIRED)

# The runtime with its internal headers.
clpc_add_library(clpc_internal -O2 GLOB */*.cpp USES clpc_devices Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(clpc_internal PUBLIC include)
target_include_directories(clpc_internal SYSTEM PUBLIC "${opencl_headers}")

# What programs link: one archive with the layers below.
add_library(clpc_runtime STATIC $<TARGET_OBJECTS:clpc_internal> $<TARGET_OBJECTS:clpc_devices>
                                $<TARGET_OBJECTS:clpc_bundle> $<TARGET_OBJECTS:clpc_base>)
add_library(clpc::runtime ALIAS clpc_runtime)
set_target_properties(clpc_runtime PROPERTIES OUTPUT_NAME clpc EXPORT_NAME runtime
                                              LINKER_LANGUAGE CXX)
target_link_libraries(clpc_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The C interface as a shared library, for bindings from other languages.
add_library(clpc_c SHARED c/c_interface.cpp)
add_library(clpc::c ALIAS clpc_c)
clpc_set_warnings(clpc_c)
set_target_properties(clpc_c PROPERTIES OUTPUT_NAME clpc-c EXPORT_NAME c SOVERSION 1
                                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(clpc_c PRIVATE CLPC_BUILDING_SHARED_LIBRARY)
target_link_libraries(clpc_c PRIVATE clpc_internal)

# Both give their users the public headers alone. clpc.h includes OpenCL's.
foreach(target clpc_runtime clpc_c)
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_include_directories(
    ${target} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/base/include>"
                        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${opencl_headers}>")
endforeach()

include(CArchive.cmake)
install(TARGETS clpc_runtime clpc_c EXPORT clpc)
install(DIRECTORY include/clpc TYPE INCLUDE)
