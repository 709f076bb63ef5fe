find_package(Threads REQUIRED)

file(GENERATE OUTPUT faulty_vendor/faults.icd CONTENT "$<TARGET_FILE:faults>\n")
add_library(disk_faults MODULE ../stand_ins/disk_faults.c)
clpc_test_part(disk_faults)

add_library(host_objects OBJECT host/host.cpp)
clpc_test_part(host_objects)
add_opencl_kernel(host_objects SOURCES host/put.cl TARGETS spirv)
target_link_libraries(host_objects PUBLIC OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(host_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                                              CXX_VISIBILITY_PRESET hidden)

add_executable(host)
clpc_link_static_cxx_library(host)
target_link_libraries(host PRIVATE host_objects)

# With one of the C++ library's unique symbols exported, it could not be unloaded.
add_library(host_plug_in MODULE)
file(GENERATE OUTPUT exports.map CONTENT "{ global: fill_globals; local: *; };\n")
target_link_options(host_plug_in PRIVATE
                    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
target_link_libraries(host_plug_in PRIVATE host_objects)

add_dependencies(clpc_tests disk_faults host host_plug_in)
add_dependencies(clpc_device_tests host)
