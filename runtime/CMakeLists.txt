clpc_find_headers(opencl_headers CLPC_OPENCL_INCLUDE_DIR CL/cl.h)
find_package(Threads REQUIRED)

# The runtime with its internal headers. Only launching runs often enough to be worth larger code.
clpc_add_library(clpc_launch -O2 GLOB launch/*.cpp USES clpc_devices)
clpc_add_library(clpc_internal -Os
                 GLOB c/*.cpp loading/*.cpp objects/*.cpp opencl/*.cpp recording/*.cpp trace/*.cpp
                 USES clpc_recording clpc_signatures Threads::Threads ${CMAKE_DL_LIBS})
target_sources(clpc_internal PRIVATE $<TARGET_OBJECTS:clpc_launch>)
foreach(target clpc_launch clpc_internal)
  target_include_directories(${target} PUBLIC include)
  target_include_directories(${target} SYSTEM PUBLIC "${opencl_headers}")
endforeach()

# What programs link: one archive with the layers below.
add_library(clpc_runtime STATIC)
foreach(part internal launch recording devices signatures bundle source base)
  target_sources(clpc_runtime PRIVATE $<TARGET_OBJECTS:clpc_${part}>)
endforeach()
add_library(clpc::runtime ALIAS clpc_runtime)
set_target_properties(clpc_runtime PROPERTIES OUTPUT_NAME clpc EXPORT_NAME runtime
                                              LINKER_LANGUAGE CXX)
target_link_libraries(clpc_runtime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The C interface as a shared library, for bindings from other languages.
file(GLOB c_sources CONFIGURE_DEPENDS c/*.cpp)
add_library(clpc_c SHARED ${c_sources})
clpc_compile_by_folder(clpc_c)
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
